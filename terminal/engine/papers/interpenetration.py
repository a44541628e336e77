"""The two things that annealing measures: the clipped mean distance, and SIM."""

import math
from typing import NamedTuple

import numpy as np

from terminal.engine.icp import Cells, pair_up, tangent_planes
from terminal.engine.pose import Pose
from terminal.engine.surface import CELL, Surface
from terminal.jit import kernel
from terminal.scan import Doubles, Floats, Mask

# The paper gives none of these three. They were chosen on simulated scans.
CLIP = 3.0  # mm; its d
ANGLE = 12.0  # its m
SIDE = 3  # its n

GOLDEN = (math.sqrt(5) - 1) / 2
_STEPS = np.arange(SIDE) - SIDE // 2
NEIGHBOURS = np.array([(row, col) for row in _STEPS for col in _STEPS if row or col])
LEAST_COSINE = math.cos(math.radians(ANGLE))


class Patch(NamedTuple):
    """Some of a probe's points, one a column."""

    points: Floats
    """(3, count)."""
    normals: Floats
    """(3, count)."""
    rises: Floats
    """(neighbours, count): how much deeper each neighbour lies."""

    def thinned(self, most: int) -> "Patch":
        """Spread evenly. Stepping by the golden ratio falls in with no row's length."""
        count = self.points.shape[1]
        kept = np.unique((np.arange(most) * GOLDEN % 1 * count).astype(np.intp))[:count]
        return Patch(*(np.ascontiguousarray(part[:, kept]) for part in self))


def patches(surface: Surface, regions: list[Mask]) -> list[Patch]:
    """Each region's points that have a normal and all their neighbours."""
    normals = tangent_planes(surface)[:-1, :3].reshape(*surface.depth.shape, 3)
    around = np.array([np.roll(surface.depth, -step, (0, 1)) for step in NEIGHBOURS])
    whole = np.all([np.roll(surface.seen, -step, (0, 1)) for step in NEIGHBOURS], axis=0)
    whole &= normals[..., 2] > 0

    def patch(cells: Mask) -> Patch:
        parts = surface.points(cells).T, normals[cells].T, around[:, cells] - surface.depth[cells]
        return Patch(*(np.ascontiguousarray(part) for part in parts))

    return [patch(region & whole) for region in regions]


class Scratch(NamedTuple):
    """Room for one patch's pairs, so that a trial allocates nothing."""

    moved: Floats
    cells: Cells
    rows: Floats


def scratch_for(patch: Patch) -> Scratch:
    count = patch.points.shape[1]
    cells = np.empty(count, np.uint32)
    return Scratch(np.empty((3, count), np.float32), cells, np.empty((7, count), np.float32))


def count_crossings(patch: Patch, planes: Floats, pose: Pose) -> tuple[int, int]:
    """How many points interpenetrate, and how many have a partner. SIM is their ratio."""
    return interpenetration(patch, planes, matrix(pose), scratch_for(patch))


def matrix(pose: Pose) -> Doubles:
    """(3, 4), as the kernels take it."""
    return np.column_stack([pose.rotation, pose.shift])


@kernel
def clipped_distance(patch: Patch, planes: Floats, motion: Doubles, scratch: Scratch) -> float:
    """The mean of min(distance, d) over the points with a partner: the paper's MLESAC."""
    pair_up(patch.points, planes, motion, scratch.moved, scratch.cells, scratch.rows)
    facing, distances = scratch.rows[5], scratch.rows[6]
    total = paired = np.float32(0)
    for i in range(len(distances)):
        total += min(abs(distances[i]), np.float32(CLIP))
        paired += np.float32(facing[i] > 0)
    return float(total / paired) if paired else CLIP


@kernel
def interpenetration(
    patch: Patch, planes: Floats, motion: Doubles, scratch: Scratch
) -> tuple[int, int]:
    """A point's normal must be like its partner's, whose tangent plane parts its neighbours."""
    pair_up(patch.points, planes, motion, scratch.moved, scratch.cells, scratch.rows)
    rows, own, rises, turned = scratch.rows, patch.normals, patch.rises, scratch.moved
    count = rows.shape[1]
    # Turning the partner's normal back saves turning each of the neighbours forward.
    for axis in range(3):
        a, b, c = (
            np.float32(motion[0, axis]),
            np.float32(motion[1, axis]),
            np.float32(motion[2, axis]),
        )
        for i in range(count):
            turned[axis, i] = a * rows[3, i] + b * rows[4, i] + c * rows[5, i]
    crossing = paired = np.int32(0)
    for i in range(count):
        x, y, z = turned[0, i], turned[1, i], turned[2, i]
        front = behind = False
        for k in range(len(NEIGHBOURS)):
            down, across = np.float32(CELL * NEIGHBOURS[k, 0]), np.float32(CELL * NEIGHBOURS[k, 1])
            distance = rows[6, i] + x * across + y * down + z * rises[k, i]
            front, behind = front | (distance < 0), behind | (distance > 0)
        alike = x * own[0, i] + y * own[1, i] + z * own[2, i] > np.float32(LEAST_COSINE)
        crossing += np.int32(alike & front & behind)
        paired += np.int32(z > 0)
    return int(crossing), int(paired)
