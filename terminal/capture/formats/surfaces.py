"""Points with no stated unit, and the triangles between them, into a cloud in millimetres."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from terminal.scan import Cloud, Doubles, InputError

Triangles = NDArray[np.int64]
MAX_SAMPLES = 1_000_000


def to_cloud(path: Path, points: Doubles, triangles: Triangles) -> Cloud:
    if not len(points):
        raise InputError(f"{path}: holds no points")
    finite = points[np.isfinite(points).all(axis=1)]
    size = np.ptp(np.percentile(finite, [2, 98], axis=0), axis=0).max()
    scale = 1000 if size < 10 else 10 if size < 80 else 1
    if len(triangles):
        a, b, c = (points[triangles[:, corner]] * scale for corner in range(3))
        area = np.cumsum(np.linalg.norm(np.cross(b - a, c - a), axis=1)) / 2
        count = int(min(area[-1], MAX_SAMPLES))
        at = np.searchsorted(area, (np.arange(count) + 0.5) * area[-1] / count)
        u, v = np.random.default_rng(0).random((2, count, 1))
        u = np.sqrt(u)
        return Cloud(((1 - u) * a[at] + u * (1 - v) * b[at] + u * v * c[at]).astype(np.float32))
    return Cloud((finite * scale).astype(np.float32))
