"""Points with no stated unit, and the polygons between them, into a cloud in millimetres."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terminal.capture.formats.limits import check_counts, damaged
from terminal.capture.formats.numbers import NO_VALUE
from terminal.capture.formats.sparse import bridged
from terminal.scan import Cloud, Doubles, Floats, InputError, Mask

Indices = NDArray[np.int32]
NO_TRIANGLES: Indices = np.empty((0, 3), np.int32)

MAX_SAMPLES = 1_000_000  # at one a square mm; a head with its shoulders takes 300,000
_LARGEST_TRIANGLE = 2500.0  # mm² that count: a larger one is a wall or a floor, never a face
_GOLDEN = (5**0.5 - 1) / 2

# Half of a scan lies within some radius of its middle: 45 mm for a tight crop of a face, 200 mm
# for a head with its chest, and 1 to 3 m for a room. These radii, in file units, part the units.
_LEAST_IN_CENTIMETRES = 3.0
_LEAST_IN_MILLIMETRES = 30.0
_UNIT_SAMPLES = 4096


def to_cloud(path: Path, points: NDArray[Any], triangles: Indices = NO_TRIANGLES) -> Cloud:
    """(count, 3) points in any unit, and (count, 3) indices into them if the file has faces."""
    check_counts(path, len(points), len(triangles))
    if len(triangles) > len(points) // 10:  # with fewer, it is a cloud with some stray faces
        if triangles.min() < 0 or triangles.max() >= len(points):
            raise damaged(path, "a face uses a point that is not there")
        sound = _is_measured(points)
        points = np.where(sound[:, None], points, 0).astype(np.float32)
        triangles = triangles if sound.all() else triangles[sound[triangles].all(axis=1)]
        areas = _areas(points, triangles)
        if areas.any():
            return Cloud(_sample_mesh(points, triangles, areas))
    points = measured(points)
    points = points[points.any(axis=1)]  # an organised cloud keeps its holes as zeros
    if not len(points):
        raise InputError(f"{path}: holds no points; export the scan again")
    return Cloud(bridged(points * _unit(points[:: len(points) // _UNIT_SAMPLES + 1])))


def measured(points: NDArray[Any]) -> Floats:
    """Without those that are not finite, or that carry a scanner's mark for no value."""
    return np.ascontiguousarray(points[_is_measured(points)], np.float32)


def triangulate(path: Path, corners: Indices) -> Indices:
    """Fans of triangles from a list of polygons' corners, with -1 after each polygon."""
    places, gaps = np.arange(len(corners), dtype=np.int32), corners == -1
    first = np.maximum.accumulate(np.where(gaps, places + 1, 0))
    last = np.flatnonzero(places - first >= 2)
    check_counts(path, triangles=len(last))
    return np.column_stack([corners[first[last]], corners[last - 1], corners[last]])


def to_indices(path: Path, values: Floats) -> Indices:
    indices = np.clip(values, -(2**30), 2**30).astype(np.int32)
    if (indices != values).any():
        raise damaged(path, "a face's corner is not a whole number")
    return indices


def _is_measured(points: NDArray[Any]) -> Mask:
    with np.errstate(invalid="ignore"):
        x, y, z = ((points > NO_VALUE) & (points < -NO_VALUE)).T
    return np.asarray(x & y & z)


def _unit(points: Floats) -> float:
    """Millimetres in one of the file's units, judged from points spread evenly over the scan."""
    radius = np.median(np.linalg.norm(points - np.median(points, axis=0), axis=1))
    if radius >= _LEAST_IN_MILLIMETRES:
        return 1.0
    return 10.0 if radius >= _LEAST_IN_CENTIMETRES and not _is_hall(points) else 1000.0


def _is_hall(points: Floats) -> bool:
    """A camera's view of a large room in metres has the size of a face in centimetres.

    It all lies in front of the origin, though, and comes nearer to it than a face in view could.
    """
    x, y, z = np.abs(points).T
    in_view = np.maximum(x, y) < 2 * z  # up to 127° wide
    return bool(in_view.mean() > 0.99 and np.percentile(z, 0.5) < 3)


def _areas(points: Floats, triangles: Indices) -> Doubles:
    a, b, c = (points.take(corner, axis=0) for corner in triangles.T)
    normals = np.cross(b - a, c - a)
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", normals, normals, dtype=np.float64)) / 2)


def _sample_mesh(points: Floats, triangles: Indices, areas: Doubles) -> Floats:
    # The unit is judged with outsize triangles cut down, or one floor would outweigh the head.
    typical = np.minimum(areas, np.percentile(areas[areas > 0], 99))
    unit = _unit(_sample(points, triangles, typical, _UNIT_SAMPLES))
    weights = np.minimum(areas * unit**2, _LARGEST_TRIANGLE)
    count = int(weights.sum()) + 1
    samples = _sample(points, triangles, weights, min(count, MAX_SAMPLES))
    if count > MAX_SAMPLES:  # A room: its own points are densest where the camera was nearest.
        used = np.bincount(triangles.ravel(), minlength=len(points)) > 0
        samples = np.concatenate([samples, points[used]])
    return samples * unit


def _sample(points: Floats, triangles: Indices, weights: Doubles, count: int) -> Floats:
    """A Fibonacci lattice laid over the triangles: no gaps or clumps, and the same on every run."""
    ends, steps = np.cumsum(weights), np.arange(count)
    marks = (steps + 0.5) * (ends[-1] / count)
    chosen = np.searchsorted(ends, marks)
    outward = np.sqrt((ends[chosen] - marks) / weights[chosen]).astype(np.float32)[:, None]
    across = (steps * _GOLDEN % 1).astype(np.float32)[:, None]
    a, b, c = (points.take(corner, axis=0) for corner in triangles[chosen].T)
    return np.asarray(a + outward * (b - a + across * (c - b)), np.float32)
