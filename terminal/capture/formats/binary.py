"""Open3D, for compressed PCD clouds and STL meshes.

Open3D reports no failure: it returns whatever was in memory, which may be the last person's face.
So each reader proves that its file is whole before it comes here.
"""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import damaged
from terminal.capture.formats.surfaces import Indices
from terminal.scan import InputError


def read_points(path: Path, proved: bytes) -> NDArray[Any]:
    """(count, 3), in the file's order, from a file that holds the bytes that were proved whole."""
    with _open3d(path, proved) as open3d:
        # Not the tensor reader, which crashes on the padding fields that PCL writes.
        points = np.asarray(open3d.io.read_point_cloud(path).points)
    if not len(points):
        raise damaged(path, "its points do not unpack")
    return points


def read_mesh(path: Path, proved: bytes) -> tuple[NDArray[Any], Indices]:
    with _open3d(path, proved) as open3d:
        mesh = open3d.t.io.read_triangle_mesh(path)
        return mesh.vertex.positions.numpy(), mesh.triangle.indices.numpy()


@contextmanager
def _open3d(path: Path, proved: bytes) -> Iterator[Any]:
    try:
        open3d = importlib.import_module("open3d")  # takes a second, so only when it is needed
    except ImportError as error:
        raise InputError(f"{path}: Open3D does not load ({error}); run faceterm doctor") from None
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)  # it warns on stdout
    try:
        yield open3d
    except (KeyError, IndexError, RuntimeError, ValueError):
        raise damaged(path, "Open3D finds no points in it") from None
    if read_bytes(path) != proved:
        raise InputError(f"{path}: changed while it was being read; try again")
