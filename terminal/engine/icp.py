"""Point-to-plane ICP against a range image, where the nearest point is a look-up."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terminal.engine.pose import Pose
from terminal.engine.surface import CELL, COLUMNS, LEFT, ROWS, TOP, Surface
from terminal.jit import kernel
from terminal.scan import Doubles, Floats

Cells = NDArray[np.uint32]

UNMATCHED = 1e4  # the distance reported for a point that falls on no seen cell
FREE = np.full(6, 1e-3)  # just enough stiffness to keep a flat or empty target solvable


@dataclass(frozen=True, eq=False)
class Alignment:
    pose: Pose
    """Takes the points to the target."""
    distances: Floats
    """(count,): signed, to the tangent plane; negative in front of it, or else UNMATCHED."""

    @property
    def matched(self) -> Floats:
        return self.distances[self.distances < UNMATCHED]


def tangent_planes(surface: Surface, weight: Floats | None = None, reach: int = 1) -> Floats:
    """(ROWS * COLUMNS + 1, 4): each cell's normal and offset, and zeros where there is none.

    A plane is scaled by the root of its cell's `weight`, and so are distances to it. Slopes are
    taken across `reach` cells each way. The last row stands for everywhere off the grid.
    """
    weight = surface.seen.astype(np.float32) if weight is None else weight
    return _planes(surface.depth, surface.trust, weight, reach)


def align(
    points: Floats,
    planes: Floats,
    start: Pose,
    tolerances: tuple[float, ...],
    stiffness: Doubles = FREE,
) -> Alignment:
    """Moves (count, 3) points onto the planes, with one iteration for each tolerance.

    A point further from its plane than the tolerance has no say, and one near it has little.
    `stiffness` resists turning about x, y and z (per radian squared), then shifting along them.
    """
    motion = np.column_stack([start.rotation, start.shift])
    columns = np.ascontiguousarray(points.T, np.float32)
    distances = _iterate(columns, planes, motion, np.array(tolerances, np.float32), stiffness)
    return Alignment(Pose(motion[:, :3], motion[:, 3]), distances)


@kernel
def _planes(depth: Floats, trust: Floats, weight: Floats, reach: int) -> Floats:
    planes = np.zeros((ROWS * COLUMNS + 1, 4), np.float32)
    for row in range(reach, ROWS - reach):
        for col in range(reach, COLUMNS - reach):
            across = min(trust[row, col - reach], trust[row, col + reach])
            down = min(trust[row - reach, col], trust[row + reach, col])
            if min(across, down, trust[row, col], weight[row, col]) <= 0:
                continue
            dx = (depth[row, col + reach] - depth[row, col - reach]) / (2 * reach * CELL)
            dy = (depth[row + reach, col] - depth[row - reach, col]) / (2 * reach * CELL)
            scale = math.sqrt(weight[row, col] / (1 + dx * dx + dy * dy))
            cell = row * COLUMNS + col
            planes[cell, 0], planes[cell, 1], planes[cell, 2] = -dx * scale, -dy * scale, scale
            offset = dx * (LEFT + CELL * col) + dy * (TOP + CELL * row) - depth[row, col]
            planes[cell, 3] = offset * scale
    return planes


@kernel
def _iterate(
    points: Floats, planes: Floats, motion: Doubles, tolerances: Floats, stiffness: Doubles
) -> Floats:
    count = points.shape[1]
    rows = np.empty((7, count), np.float32)
    moved = np.empty((3, count), np.float32)
    cells = np.empty(count, np.uint32)
    weights = np.empty(count, np.float32)
    system = np.empty((6, 7))
    for step in range(len(tolerances) + 1):
        pair_up(points, planes, motion, moved, cells, rows)
        if step < len(tolerances):
            _sum_squares(rows, tolerances[step], weights, system)
            _advance(motion, system, stiffness)
    for i in range(count):
        weights[i] = rows[6, i] if rows[5, i] > 0 else UNMATCHED
    return weights


@kernel
def pair_up(
    points: Floats, planes: Floats, motion: Doubles, moved: Floats, cells: Cells, rows: Floats
) -> None:
    """Fills `rows` with each point's six derivatives and its distance.

    Each loop does one thing to whole rows, which lets the compiler use vector instructions.
    """
    count = points.shape[1]
    for axis in range(3):
        a, b = np.float32(motion[axis, 0]), np.float32(motion[axis, 1])
        c, d = np.float32(motion[axis, 2]), np.float32(motion[axis, 3])
        for i in range(count):
            moved[axis, i] = a * points[0, i] + b * points[1, i] + c * points[2, i] + d
    for i in range(count):
        col = moved[0, i] * np.float32(1 / CELL) + np.float32(0.5 - LEFT / CELL)
        row = moved[1, i] * np.float32(1 / CELL) + np.float32(0.5 - TOP / CELL)
        inside = (col >= 0) & (col < np.float32(COLUMNS)) & (row >= 0) & (row < np.float32(ROWS))
        cells[i] = np.int32(row) * COLUMNS + np.int32(col) if inside else ROWS * COLUMNS
    for i in range(count):
        for k in range(4):
            rows[3 + k, i] = planes[cells[i], k]
    for axis in range(3):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        turning, distance = rows[axis], rows[6]
        for i in range(count):
            turning[i] = moved[u, i] * rows[3 + v, i] - moved[v, i] * rows[3 + u, i]
        for i in range(count):
            distance[i] += moved[axis, i] * rows[3 + axis, i]


@kernel
def _sum_squares(rows: Floats, tolerance: float, weights: Floats, system: Doubles) -> None:
    """The upper triangle of the normal equations, under Tukey's biweight."""
    count, scale = rows.shape[1], np.float32(1 / tolerance**2)
    for i in range(count):
        near = max(np.float32(1) - rows[6, i] * rows[6, i] * scale, np.float32(0))
        weights[i] = near * near
    for a in range(6):
        for b in range(a, 7):
            total = np.float32(0)
            for i in range(count):
                total += weights[i] * rows[a, i] * rows[b, i]
            system[a, b] = total


@kernel
def _advance(motion: Doubles, system: Doubles, stiffness: Doubles) -> None:
    """Solves for the step, which ends up negated in the last column, and takes it."""
    for a in range(6):
        system[a, a] += stiffness[a] + 1e-5 * system[a, a]
    for a in range(6):
        for b in range(a + 1, 6):
            for c in range(b, 7):
                system[b, c] -= system[a, b] / system[a, a] * system[a, c]
    for a in range(5, -1, -1):
        for b in range(a + 1, 6):
            system[a, 6] -= system[a, b] * system[b, 6]
        system[a, 6] /= system[a, a]
    for column in range(4):
        turn_vector(motion[:, column], system[:, 6], -1.0, motion[:, column])
    for axis in range(3):
        motion[axis, 3] -= system[3 + axis, 6]


@kernel
def turn_vector(vector: Doubles, about: Doubles, times: float, out: Doubles) -> None:
    """By so many times a small rotation vector. Cayley's formula is rigid, with no trigonometry."""
    x, y, z = about[0] * times / 2, about[1] * times / 2, about[2] * times / 2
    p, q, r = vector[0], vector[1], vector[2]
    u, v, w = y * r - z * q, z * p - x * r, x * q - y * p
    gain = 2 / (1 + x * x + y * y + z * z)
    out[0] = p + gain * (u + y * w - z * v)
    out[1] = q + gain * (v + z * u - x * w)
    out[2] = r + gain * (w + x * v - y * u)
