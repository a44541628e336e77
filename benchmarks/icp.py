"""Our ICP beside Open3D's and small_gicp's: `python -m benchmarks.icp`.

Each gets the same points, the same start and the same number of iterations, and whatever a library
lets one prepare is prepared off the clock. All are point-to-plane, except that small_gicp also runs
its GICP, which converges in fewer iterations than its point-to-plane does.
"""

import time
from dataclasses import dataclass
from functools import partial

import numpy as np
import open3d
import small_gicp
from scipy.ndimage import binary_dilation, binary_erosion, map_coordinates
from scipy.spatial.transform import Rotation

from benchmarks.paper_sittings import surfaces
from benchmarks.populations import procedural
from terminal.engine.icp import align, tangent_planes
from terminal.engine.pose import Pose
from terminal.engine.regions import RIGID
from terminal.engine.surface import CELL, LEFT, TOP

POINTS, ITERATIONS = 760, 7
REACH = 8.0  # mm; no library pairs points that are further apart
NOISE = 0.3  # mm, a laser scanner's
TURN, SHIFT = 4.0, 3.0  # degrees and mm that each start is off by
AROUND = binary_dilation(RIGID, iterations=6)  # the part of a template that the peers search
NEIGHBOURS = 9  # for the peers' normals, which is about the span of ours


@dataclass(frozen=True)
class Measurement:
    name: str
    ms: float
    """The median over the faces, of the best of several runs by the wall clock."""
    error: float
    """mm: the median over the faces, of how far the points end from their true places."""
    worst_error: float


def ours(template):
    planes, tolerances = tangent_planes(template), (REACH,) * ITERATIONS
    return lambda points: lambda: align(points, planes, Pose(), tolerances).pose


def with_open3d(template):
    """It takes no tree, so it builds one in every call."""
    library = open3d.pipelines.registration
    method = library.TransformationEstimationPointToPlane()
    stop = library.ICPConvergenceCriteria(0, 0, ITERATIONS)

    def cloud(points):
        return open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points.astype(float)))

    target = cloud(template.points(AROUND))
    target.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(NEIGHBOURS))

    def prepare(points):
        arguments = cloud(points), target, REACH, np.eye(4), method, stop
        return lambda: _pose(library.registration_icp(*arguments).transformation)

    return prepare


def with_small_gicp(template, kind):
    target = small_gicp.PointCloud(template.points(AROUND).astype(float))
    tree = small_gicp.KdTree(target)
    small_gicp.estimate_normals_covariances(target, tree, NEIGHBOURS)
    options = {
        "registration_type": kind,
        "max_correspondence_distance": REACH,
        "max_iterations": ITERATIONS,
        "rotation_epsilon": 0,
        "translation_epsilon": 0,
    }

    def prepare(points):
        source = small_gicp.PointCloud(points.astype(float))
        small_gicp.estimate_covariances(source, num_neighbors=NEIGHBOURS)
        return lambda: _pose(small_gicp.align(target, source, tree, **options).T_target_source)

    return prepare


def _pose(matrix):
    return Pose(matrix[:3, :3], matrix[:3, 3])


LIBRARIES = {
    "ours": ours,
    "Open3D": with_open3d,
    "small_gicp": partial(with_small_gicp, kind="PLANE_ICP"),
    "small_gicp GICP": partial(with_small_gicp, kind="GICP"),
}


def resampled(template, rng, noise=NOISE):
    """(POINTS, 3): the rigid region measured anew, between the template's cells."""
    cells = np.argwhere(RIGID & binary_erosion(template.seen, iterations=3))
    places = (rng.choice(cells, POINTS) + rng.uniform(-0.5, 0.5, (POINTS, 2))).T
    depth = map_coordinates(template.depth, places, order=1) + rng.normal(0, noise, POINTS)
    return np.column_stack([LEFT + CELL * places[1], TOP + CELL * places[0], depth]).astype("f4")


def displacement(rng, turn=TURN, shift=SHIFT):
    """A pose of this size, in a random direction."""
    axis, way = (vector / np.linalg.norm(vector) for vector in rng.normal(size=(2, 3)))
    return Pose(Rotation.from_rotvec(axis * turn, degrees=True).as_matrix(), way * shift)


def apart(points, others):
    """mm, RMS."""
    return float(np.sqrt(np.square(points - others).sum(axis=1).mean()))


def measure(faces=30, runs=7):
    """A Measurement for each of LIBRARIES, ours first."""
    rng, results = np.random.default_rng(1), {name: [] for name in LIBRARIES}
    for template in surfaces(procedural(), "vivid", 1, range(faces), 0).values():
        truth = resampled(template, rng)
        start = displacement(rng).apply(truth)
        for name, library in LIBRARIES.items():
            work, times = library(template)(start), []
            for _ in range(runs):
                began = time.perf_counter()
                pose = work()
                times.append(time.perf_counter() - began)
            results[name].append((1000 * min(times), apart(pose.apply(start), truth)))
    return [
        Measurement(name, *np.median(rows, axis=0).tolist(), max(error for _, error in rows))
        for name, rows in results.items()
    ]


def main():
    found = measure()
    print(f"{POINTS} points, {ITERATIONS} iterations, from {TURN:g}° and {SHIFT:g} mm off\n")
    print("| ICP | ms | Times ours | Median error, mm | Worst error, mm |\n|---|---|---|---|---|")
    for row in found:
        ratio = row.ms / found[0].ms
        print(
            f"| {row.name} | {row.ms:.3f} | {ratio:.0f} | {row.error:.3f} | {row.worst_error:.3f} |"
        )


if __name__ == "__main__":
    main()
