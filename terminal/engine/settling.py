"""The last few degrees: a surface set on its symmetry plane with its skull upright."""

import numpy as np

from terminal.engine.icp import align, tangent_planes
from terminal.engine.outline import Outline
from terminal.engine.patches import hair
from terminal.engine.pose import Pose, turned
from terminal.engine.surface import CELL, COLUMNS, LEFT, RADIUS, ROWS, TOP, Surface
from terminal.jit import kernel
from terminal.scan import Doubles, Floats

SAMPLE = np.indices((ROWS, COLUMNS)).sum(axis=0) % 2 == 0
MIRROR = np.array([-1, 1, 1], np.float32)
MOUTH = 22.0  # below this a face is too mobile to be symmetric


def settle(surface: Surface) -> Pose:
    """The pose, in the surface's present axes, of the axes that it should have."""
    skin = surface.points(SAMPLE & ~hair(surface))
    placing = symmetry_plane(surface, skin[skin[:, 1] < MOUTH][::2]).inverse()
    for _ in range(3):
        placing = Outline.of(placing.apply(skin)).nod() @ placing
    return placing.inverse()


def symmetry_plane(surface: Surface, skin: Floats) -> Pose:
    """The nearest pose whose YOZ plane mirrors these points of the surface onto it."""
    planes = tangent_planes(surface, surface.trust, reach=2)
    back = align(skin * MIRROR, planes, Pose(), (8.0, 5.0, 4.0, 4.0)).pose
    normal = back.rotation[:, 0] + (1, 0, 0)
    normal /= np.linalg.norm(normal)
    yaw, roll = np.degrees([np.arcsin(normal[2]), np.arctan2(-normal[1], normal[0])])
    return Pose(turned(yaw, roll=roll).rotation, normal * (normal @ back.shift) / 2)


def resample(surface: Surface, axes: Pose) -> Surface:
    """The surface as seen in other axes, which are given in its own and differ by little."""
    depth, trust = _resample(surface.depth, surface.trust, axes.rotation, axes.shift)
    return Surface(depth, trust)


@kernel
def _resample(depth: Floats, trust: Floats, turn: Doubles, shift: Doubles) -> Floats:
    moved = np.zeros((2, ROWS, COLUMNS), np.float32)
    for row in range(ROWS):
        for col in range(COLUMNS):
            x, y, z = LEFT + CELL * col, TOP + CELL * row, np.float64(depth[row, col])
            sure = 0.0
            # Slides along the new z axis until it meets the old surface.
            for _ in range(3):
                u = (turn[0, 0] * x + turn[0, 1] * y + turn[0, 2] * z + shift[0] - LEFT) / CELL
                v = (turn[1, 0] * x + turn[1, 1] * y + turn[1, 2] * z + shift[1] - TOP) / CELL
                w = turn[2, 0] * x + turn[2, 1] * y + turn[2, 2] * z + shift[2]
                sure = 0.0
                if not (0 <= u < COLUMNS - 1 and 0 <= v < ROWS - 1):
                    break
                i, j, share, met = int(v), int(u), 0.0, 0.0
                for a in range(i, i + 2):
                    for b in range(j, j + 2):
                        part = (1 - abs(v - a)) * (1 - abs(u - b)) * (trust[a, b] > 0)
                        share, met = share + part, met + part * depth[a, b]
                        sure += part * trust[a, b]
                if share < 0.1:
                    sure = 0.0
                    break
                z += met / share - w
                sure *= share > 0.9 and abs(met / share - w) < 1
            if sure > 0 and x * x + y * y + z * z < RADIUS**2:
                moved[0, row, col], moved[1, row, col] = z, sure
    return moved
