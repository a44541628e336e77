"""Li and Da's rejection: profiles aligned under the LTS-Hausdorff distance."""

import math

import numpy as np

from terminal.engine.matching import Rows
from terminal.engine.profile import central_profile
from terminal.engine.surface import CELL, ROWS, TOP, Surface
from terminal.jit import kernel
from terminal.scan import Doubles, Floats

KEPT = 0.9  # the paper's h
CONVERGED = 0.001  # mm; the paper's δe
REJECTION = 0.3  # the paper's δrej
MOST_ITERATIONS = 40
FEWEST_PAIRS = 12
UNSEEN = 1e4  # as a depth or a distance: there is none


def profile_by_row(surface: Surface) -> Floats:
    """(ROWS,): the central profile's depth, or UNSEEN."""
    y, depth = central_profile(surface).T
    depths = np.full(ROWS, UNSEEN, np.float32)
    depths[np.rint((y - TOP) / CELL).astype(np.intp)] = depth
    return depths


def survivors(distances: Doubles) -> Rows:
    """The templates whose min-max normalised distance is under the threshold.

    One that could not be measured survives, and so do all when all are equal.
    """
    measured = distances[distances < UNSEEN]
    if not len(measured):
        return np.arange(len(distances))
    limit = measured.min() + REJECTION * np.ptp(measured)
    return np.flatnonzero((distances <= limit) | (distances >= UNSEEN))


@kernel
def lts_hausdorff(probe: Floats, gallery: Floats) -> tuple[Doubles, Doubles]:
    """Aligns (count, 2) points to each of (templates, ROWS) profiles.

    Returns each one's distance, or UNSEEN, and how many points had a partner.
    """
    distances, counts = np.full(len(gallery), UNSEEN), np.zeros(len(gallery))
    moved, partners = np.empty((len(probe), 2)), np.empty((len(probe), 2))
    gaps = np.empty(len(probe))
    for template in range(len(gallery)):
        for i in range(len(probe)):
            moved[i, 0], moved[i, 1] = probe[i, 0], probe[i, 1]
        for _ in range(MOST_ITERATIONS):
            paired = _pair_nearest(moved, gallery[template], partners, gaps)
            if paired < FEWEST_PAIRS:
                distances[template] = UNSEEN
                break
            before, counts[template] = distances[template], paired
            distances[template] = _trim(gaps, paired)
            if abs(distances[template] - before) < CONVERGED:
                break
            _turn_and_shift(moved, partners, gaps)
    return distances, counts


@kernel
def _pair_nearest(points: Doubles, depths: Floats, partners: Doubles, gaps: Doubles) -> int:
    """Each point's foot on the stretch of profile beside it. A gap of -1 means no partner."""
    paired = 0
    for i in range(len(points)):
        row, gaps[i] = math.floor((points[i, 0] - TOP) / CELL), -1
        if 0 <= row < ROWS - 1 and max(depths[row], depths[row + 1]) < UNSEEN:
            slope = (depths[row + 1] - depths[row]) / CELL
            behind = points[i, 1] - depths[row] - slope * (points[i, 0] - TOP - CELL * row)
            step = behind / (1 + slope * slope)
            partners[i, 0], partners[i, 1] = points[i, 0] + slope * step, points[i, 1] - step
            gaps[i] = math.sqrt(behind * step)
            paired += 1
    return paired


@kernel
def _trim(gaps: Doubles, paired: int) -> float:
    """Unpairs all but the closest, and returns their mean gap."""
    kept = int(KEPT * paired)
    for _ in range(paired - kept):
        gaps[gaps.argmax()] = -1
    total = 0.0
    for gap in gaps:
        total += max(gap, 0.0)
    return total / kept


@kernel
def _turn_and_shift(points: Doubles, partners: Doubles, gaps: Doubles) -> None:
    """Moves the points rigidly, by least squares, onto their partners."""
    count = py = pz = gy = gz = dot = cross = 0.0
    for i in range(len(points)):
        if gaps[i] >= 0:
            y, z, u, v = points[i, 0], points[i, 1], partners[i, 0], partners[i, 1]
            count, py, pz, gy, gz = count + 1, py + y, pz + z, gy + u, gz + v
            dot, cross = dot + y * u + z * v, cross + y * v - z * u
    angle = math.atan2(cross - (py * gz - pz * gy) / count, dot - (py * gy + pz * gz) / count)
    cos, sin = math.cos(angle), math.sin(angle)
    for i in range(len(points)):
        y, z = points[i, 0] - py / count, points[i, 1] - pz / count
        points[i, 0], points[i, 1] = cos * y - sin * z + gy / count, sin * y + cos * z + gz / count
