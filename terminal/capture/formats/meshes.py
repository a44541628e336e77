"""Clouds and meshes that Open3D reads."""

from pathlib import Path

import numpy as np

from terminal.capture.formats.limits import check_file
from terminal.capture.formats.surfaces import to_cloud
from terminal.scan import Cloud


def read_mesh(path: Path) -> Cloud:
    check_file(path)
    import open3d

    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    if path.suffix.lower() == ".pcd":
        points = np.asarray(open3d.io.read_point_cloud(str(path)).points)
        return to_cloud(path, points, np.empty((0, 3), np.int64))
    mesh = open3d.io.read_triangle_mesh(str(path))
    return to_cloud(path, np.asarray(mesh.vertices), np.asarray(mesh.triangles))
