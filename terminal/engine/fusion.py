"""Points from one or many frames, gathered into one range image."""

from functools import cache

import numpy as np

from terminal.engine.icp import align, tangent_planes
from terminal.engine.pose import Pose
from terminal.engine.reference import reference
from terminal.engine.surface import CELL, COLUMNS, LEFT, RADIUS, ROWS, TOP, Surface
from terminal.jit import kernel
from terminal.scan import Doubles, Floats

# A cell's plane is fitted to the points round it, weighted thus by their distance in cells. The
# long tail bridges the 5 mm gaps of a stripe scanner, yet blurs a dense scan by only 1.1 mm.
TAPS = np.exp(-1.6 * np.abs(np.arange(-4, 5)))
MOMENTS = 10  # 1, x, y, z, xx, xy, yy, xz, yz, zz
SPIKE = 7.0  # mm from the surface so far; a D435's noise on a steep cheek stays within this
FOREIGN = 22.0  # mm from the average face: a shoulder behind the cheek, or a hand before it
FOLLOW_POINTS = 1500
FOLLOW_TOLERANCES = (12.0, 8.0, 6.0, 5.0, 5.0)


class Fusion:
    """A running range image of one face. Its size does not grow with the frames added."""

    def __init__(self, points: Floats, pose: Pose) -> None:
        """Starts from (count, 3) points in the scan's axes and the face's pose among them."""
        placed = pose.inverse().apply(points)
        self._moments = np.zeros((ROWS, COLUMNS, MOMENTS))
        _gather(placed, _average_planes(), self._moments)
        self._refresh()
        self._moments[:] = 0
        _gather(placed, self._fences, self._moments)
        self.frames = 1

    def add(self, points: Floats, guess: Pose) -> Pose | None:
        """Registers and fuses another frame's points. Returns its pose, or None on a misfit."""
        sample = points[:: len(points) // FOLLOW_POINTS + 1]
        fit = align(sample, self._planes, guess.inverse(), FOLLOW_TOLERANCES)
        if len(fit.matched) < len(sample) / 4 or not len(sample):
            return None
        _gather(fit.pose.apply(points), self._fences, self._moments)
        self.frames += 1
        if self.frames % 8 == 3:
            self._refresh()
        return fit.pose.inverse()

    def surface(self) -> Surface:
        depth, support, roughness = _fit_planes(_spread(self._moments, TAPS))
        seen = support > 0
        if not seen.any():
            return Surface(depth, support)
        # Hair, beards and edges are rough or thinly seen beside the same scan's skin.
        dense = np.minimum(support / np.median(support[seen][::7]), 1)
        usual = 1.5 * np.median(roughness[seen][::7]) + 0.01
        return Surface(depth, (dense * usual / np.maximum(roughness, usual)).astype(np.float32))

    def _refresh(self) -> None:
        self._planes = tangent_planes(self.surface(), reach=2)
        # In a hole, the average face keeps out the stray points that edges throw.
        self._fences = np.where(self._planes[:, 2:3] > 0, self._planes, _average_planes())


@cache
def _average_planes() -> Floats:
    """Scaled so that only what lies FOREIGN to the average face counts as a spike."""
    return tangent_planes(reference(), reference().trust * np.float32((SPIKE / FOREIGN) ** 2))


@kernel
def _gather(points: Floats, planes: Floats, moments: Doubles) -> None:
    """Adds each point to its cell's moments, unless it is a spike off that cell's plane."""
    for i in range(len(points)):
        x, y, z = np.float64(points[i, 0]), np.float64(points[i, 1]), np.float64(points[i, 2])
        u, v = (x - LEFT) / CELL + 0.5, (y - TOP) / CELL + 0.5
        if not (0 <= u < COLUMNS and 0 <= v < ROWS) or x * x + y * y + z * z > (RADIUS + 6) ** 2:
            continue
        row, col = int(v), int(u)
        cell = row * COLUMNS + col
        off = planes[cell, 0] * x + planes[cell, 1] * y + planes[cell, 2] * z + planes[cell, 3]
        if abs(off) < SPIKE:
            for k, term in enumerate((1.0, x, y, z, x * x, x * y, y * y, x * z, y * z, z * z)):
                moments[row, col, k] += term


@kernel
def _spread(moments: Doubles, taps: Doubles) -> Doubles:
    width, reach = COLUMNS * MOMENTS, len(taps) // 2
    lines = moments.reshape(ROWS, width)
    spread = np.zeros((ROWS, width))
    padded = np.zeros(width + 2 * reach * MOMENTS)
    for row in range(ROWS):
        line, out = padded[reach * MOMENTS :], spread[row]
        for i in range(width):
            line[i] = 0
        for other in range(max(row - reach, 0), min(row + reach + 1, ROWS)):
            tap, source = taps[other - row + reach], lines[other]
            for i in range(width):
                line[i] += tap * source[i]
        for k in range(len(taps)):
            tap, source = taps[k], padded[k * MOMENTS :]
            for i in range(width):
                out[i] += tap * source[i]
    return spread.reshape(ROWS, COLUMNS, MOMENTS)


@kernel
def _fit_planes(moments: Doubles) -> tuple[Floats, Floats, Floats]:
    """Each cell's depth, the weight of its points, and their variance about its plane."""
    fitted = np.zeros((3, ROWS, COLUMNS), np.float32)
    for row in range(ROWS):
        for col in range(COLUMNS):
            m = moments[row, col]
            if m[0] < 0.05:
                continue
            scale = 1 / m[0]
            x, y, z = m[1] * scale, m[2] * scale, m[3] * scale
            xx, yy = m[4] * scale - x * x + 0.005, m[6] * scale - y * y + 0.005
            xy, xz, yz = m[5] * scale - x * y, m[7] * scale - x * z, m[8] * scale - y * z
            inverse = 1 / (xx * yy - xy * xy)
            u, v = LEFT + CELL * col - x, TOP + CELL * row - y
            wide, tall = xx + 0.3, yy + 0.3  # a cell that holds a point is never beyond it
            beyond = (u * u * tall - 2 * u * v * xy + v * v * wide) / (wide * tall - xy * xy)
            dx, dy = (xz * yy - yz * xy) * inverse, (yz * xx - xz * xy) * inverse
            depth = z + dx * u + dy * v
            # A cell off to one side of its points would be a guess.
            if beyond < 2.0 and (u + x) ** 2 + (v + y) ** 2 + depth**2 < RADIUS**2:
                fitted[0, row, col], fitted[1, row, col] = depth, m[0]
                fitted[2, row, col] = m[9] * scale - z * z - dx * xz - dy * yz
    return fitted[0], fitted[1], fitted[2]
