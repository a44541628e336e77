"""The true depth image of some meshes, by z-buffer."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from terminal.capture.simulation.meshes import Mesh, Triangles, ellipsoid
from terminal.jit import exact_kernel
from terminal.scan import Doubles, Floats, Lens

TO_CAMERA = np.diag([1.0, -1.0, -1.0])
TORSO = ellipsoid((0, 400, 150), (230, 270, 125), hairiness=0.15)  # in camera axes, from the nose
NEAREST = 20.0  # mm; a triangle with a corner nearer than this is not drawn
EDGE = 1e-6  # of a triangle: how far outside it a pixel may be, so that seams have no cracks


@dataclass(frozen=True)
class Window:
    """A rectangle of a sensor's pixels."""

    rows: slice
    columns: slice
    lens: Lens
    """Shifted, so that the window is an image in its own right."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.stop - self.rows.start, self.columns.stop - self.columns.start


def orientation(angles: Doubles) -> Doubles:
    """From a head's axes to the camera's, for yaw, pitch and roll."""
    return TO_CAMERA @ Rotation.from_euler("yxz", angles, degrees=True).as_matrix()


class Canvas:
    """What a window sees: the true depth, and the hairiness of the surface there."""

    def __init__(self, window: Window, wall: float) -> None:
        self.lens = window.lens
        self.depth = np.full(window.shape, wall, np.float32)
        self.hairiness = np.zeros(window.shape, np.float32)

    def draw(self, mesh: Mesh, rotation: Doubles, place: Doubles) -> None:
        lens = self.lens
        projected = _project(mesh.vertices, rotation, place, lens.fx, lens.cx, lens.cy)
        _rasterise(projected, mesh.triangles, mesh.hairiness, self.depth, self.hairiness)

    def draw_torso(self, nose: Doubles) -> None:
        self.draw(TORSO, np.eye(3), nose)


@exact_kernel
def _project(
    vertices: Doubles, turn: Doubles, place: Doubles, focal: float, cx: float, cy: float
) -> Doubles:
    """(count, 3): column, row and 1 / depth."""
    projected = np.empty(vertices.shape)
    for i in range(len(vertices)):
        x, y, z = vertices[i, 0], vertices[i, 1], vertices[i, 2]
        near = 1 / max(turn[2, 0] * x + turn[2, 1] * y + turn[2, 2] * z + place[2], NEAREST)
        across = turn[0, 0] * x + turn[0, 1] * y + turn[0, 2] * z + place[0]
        down = turn[1, 0] * x + turn[1, 1] * y + turn[1, 2] * z + place[1]
        projected[i, 0] = across * near * focal + cx
        projected[i, 1] = down * near * focal + cy
        projected[i, 2] = near
    return projected


@exact_kernel
def _rasterise(
    projected: Doubles, triangles: Triangles, values: Doubles, depth: Floats, painted: Floats
) -> None:
    """Z-buffer a mesh into `depth`, and its per-vertex `values` into `painted`."""
    height, width = depth.shape
    for i in range(len(triangles)):
        a, b, c = triangles[i, 0], triangles[i, 1], triangles[i, 2]
        ua, ub, uc = projected[a, 0], projected[b, 0], projected[c, 0]
        va, vb, vc = projected[a, 1], projected[b, 1], projected[c, 1]
        top, bottom = max(0.0, np.ceil(min(va, vb, vc) - 1e-3)), min(height - 1.0, max(va, vb, vc))
        left, right = max(0.0, np.ceil(min(ua, ub, uc) - 1e-3)), min(width - 1.0, max(ua, ub, uc))
        if top > bottom or left > right:
            continue
        na, nb, nc = projected[a, 2], projected[b, 2], projected[c, 2]
        area = (ub - ua) * (vc - va) - (uc - ua) * (vb - va)
        if abs(area) < 1e-9 or max(na, nb, nc) >= 1 / NEAREST:
            continue
        scale = 1 / area
        for row in range(np.uint32(top), np.uint32(bottom + 1)):
            for column in range(np.uint32(left), np.uint32(right + 1)):
                wa = ((ub - column) * (vc - row) - (uc - column) * (vb - row)) * scale
                wb = ((uc - column) * (va - row) - (ua - column) * (vc - row)) * scale
                wc = 1 - wa - wb
                near = wa * na + wb * nb + wc * nc
                if (min(wa, wb, wc) >= -EDGE) & (_behind(depth[row, column], near)):
                    depth[row, column] = 1 / near
                    painted[row, column] = wa * values[a] + wb * values[b] + wc * values[c]


@exact_kernel
def _behind(depth: float, nearness: float) -> bool:
    return (depth == 0) | (depth * nearness > 1)
