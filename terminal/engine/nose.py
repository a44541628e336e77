"""Where a depth image may hold a nose, and the points round such a place."""

import math

import numpy as np
from numpy.typing import NDArray

from terminal.jit import kernel
from terminal.scan import Doubles, Floats, Frame

SEARCH_SIDE, SEARCH_FOCAL = 480, 400  # pixels; a finer image is thinned until it is within either
COARSEST = 4.0  # mm a pixel; beyond this a nose is too few pixels to tell from noise
STEP = 4.0  # mm between the places tried
REACH = 11.0  # mm: the scale at which curvature is taken, about the radius of a nose's tip
CAP = 0.7  # least shape index. Li and Da's 0.85 loses narrow noses and turned heads.
HEAD = 125.0  # mm from the nose: a head has ended here, and a wall has not
APART = 20.0  # mm between two candidates


def nose_candidates(frame: Frame, most: int) -> Doubles:
    """(count, 3): cap-shaped bumps on something head-sized, the most nose-like first."""
    lens = frame.lens
    thin = math.ceil(min(max(frame.depth.shape) / SEARCH_SIDE, lens.fx / SEARCH_FOCAL))
    table = _summed(frame.depth, thin)
    bumps = _bumps(table, lens.fx / thin, lens.fy / thin, COARSEST * min(lens.fx, lens.fy))
    col, row, z, _ = bumps[np.argsort(-bumps[:, 3], kind="stable")].T
    places = np.column_stack(
        [(col * thin - lens.cx) / lens.fx * z, (row * thin - lens.cy) / lens.fy * z, z]
    )
    chosen: list[Doubles] = []
    while len(places) and len(chosen) < most:
        chosen.append(places[0])
        places = places[np.square(places - places[0]).sum(axis=1) > APART**2]
    return np.array(chosen).reshape(-1, 3)


def crop(frame: Frame, centre: Doubles, radius: float, spacing: float = 0.0) -> Floats:
    """(count, 3): the frame's points within a sphere, thinned to about `spacing` mm apart."""
    lens = frame.lens
    stride = max(1, int(spacing * lens.fx / max(centre[2], 1)))
    intrinsics = np.array([lens.fx, lens.fy, lens.cx, lens.cy], np.float64)
    return _crop(frame.depth, intrinsics, np.array(centre, np.float64), float(radius), stride)


@kernel
def _crop(depth: Floats, lens: Doubles, centre: Doubles, radius: float, stride: int) -> Floats:
    fx, fy, cx, cy = lens[0], lens[1], lens[2], lens[3]
    x, y, z = centre[0], centre[1], max(centre[2], 1.0)
    span = 1.25 * radius / z  # a sphere looks larger from close by and off the axis
    top, left = max(int((y / z - span) * fy + cy), 0), max(int((x / z - span) * fx + cx), 0)
    bottom = max(min(int((y / z + span) * fy + cy) + 1, depth.shape[0]), top)
    right = max(min(int((x / z + span) * fx + cx) + 1, depth.shape[1]), left)
    most = ((bottom - top) // stride + 1) * ((right - left) // stride + 1)
    points, count = np.empty((most, 3), np.float32), 0
    for row in range(top, bottom, stride):
        for col in range(left, right, stride):
            d = depth[row, col]
            u, v = (col - cx) / fx * d, (row - cy) / fy * d
            if d > 0 and (u - x) ** 2 + (v - y) ** 2 + (d - z) ** 2 < radius**2:
                points[count, 0], points[count, 1], points[count, 2] = u, v, d
                count += 1
    return points[:count]


@kernel
def _summed(depth: Floats, thin: int) -> Doubles:
    """Summed-area tables of depth and of pixels seen, so any box's mean costs four look-ups."""
    rows, cols = (depth.shape[0] + thin - 1) // thin, (depth.shape[1] + thin - 1) // thin
    table = np.zeros((rows + 1, cols + 1, 2))
    for row in range(rows):
        total, seen = 0.0, 0.0
        for col in range(cols):
            d = depth[row * thin, col * thin]
            total, seen = total + d, seen + (d > 0)
            table[row + 1, col + 1, 0] = table[row, col + 1, 0] + total
            table[row + 1, col + 1, 1] = table[row, col + 1, 1] + seen
    return table


@kernel
def _mean(table: Doubles, row: int, col: int, half: int) -> float:
    """The mean depth in a box: 0 where nothing was seen, and -1 off the image."""
    top, left = max(row - half, 0), max(col - half, 0)
    bottom, right = min(row + half + 1, len(table) - 1), min(col + half + 1, table.shape[1] - 1)
    if top >= bottom or left >= right:
        return -1.0
    seen = table[bottom, right, 1] - table[top, right, 1]
    seen += table[top, left, 1] - table[bottom, left, 1]
    total = table[bottom, right, 0] - table[top, right, 0]
    total += table[top, left, 0] - table[bottom, left, 0]
    return float(total / seen) if seen > 0.5 else 0.0


@kernel
def _ring(table: Doubles, row: int, col: int, radius: float, half: int, z: float) -> float:
    """How far a ring of pixels lies behind z on average. Empty space counts as far."""
    total, count = 0.0, 0
    for x, y in ((7, 0), (5, 5), (0, 7), (-5, 5), (-7, 0), (-5, -5), (0, -7), (5, -5)):
        d = _mean(table, row + int(y * radius / 7), col + int(x * radius / 7), half)
        if d >= 0:
            total, count = total + (min(max(d - z, -50.0), 100.0) if d > 0 else 100.0), count + 1
    return total / count if count > 2 else 100.0


@kernel
def _bumps(table: Doubles, fx: float, fy: float, furthest: float) -> NDArray[np.float64]:
    """(count, 4): column, row, depth and sharpness of each cap."""
    rows, cols = len(table) - 1, table.shape[1] - 1
    bumps, count = np.empty((rows * cols, 4)), 0
    near = np.empty((3, 3))
    for row in range(rows):
        col = -1
        while col < cols - 1:
            col += 1
            z = _mean(table, row, col, 1)
            if not 0 < z < furthest:
                col += 1
                continue
            step = max(int(STEP * fx / z), 1)
            if row % step == 0:
                dx, dy = max(round(REACH * fx / z), 1), max(round(REACH * fy / z), 1)
                half = max(min(dx, dy) // 2, 1)
                if _ring(table, row, col, HEAD * fx / z, half, z) > 40:
                    sharpness = _cap(table, row, col, dx, dy, half, near)
                    if sharpness > 0:
                        bumps[count, 0], bumps[count, 1] = col, row
                        bumps[count, 2], bumps[count, 3] = z, sharpness
                        count += 1
            col += step - 1
    return bumps[:count]


@kernel
def _cap(table: Doubles, row: int, col: int, dx: int, dy: int, half: int, near: Doubles) -> float:
    """How nose-like and near a place is, or 0 if its shape index is not a cap's."""
    z = _mean(table, row, col, half)
    for i in range(3):
        for j in range(3):
            near[i, j] = _mean(table, row + (i - 1) * dy, col + (j - 1) * dx, half) - z
            if abs(near[i, j]) > 45:  # an outline, not a nose
                return 0.0
    xx, yy = near[1, 0] + near[1, 2], near[0, 1] + near[2, 1]
    xy = (near[0, 0] + near[2, 2] - near[0, 2] - near[2, 0]) / 4
    mean, half_gap = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
    if mean - half_gap < 1.0 or 0.5 + math.atan2(mean, half_gap) / math.pi < CAP:
        return 0.0
    slope = math.hypot(near[1, 2] - near[1, 0], near[2, 1] - near[0, 1]) / (2 * REACH)
    # A nose stands clear of what is round it at twice the reach too. Noise and hair do not.
    clear = _ring(table, row, col, 2.4 * dx, half, z)
    if not 5 < clear < 60:
        return 0.0
    return float(min(mean - half_gap, 8) * min(clear, 18) / (1 + slope * slope) / z)
