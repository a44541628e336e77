"""Simulated annealing over the six parameters of a pose."""

from functools import cache
from typing import NamedTuple

import numpy as np

from terminal.engine.icp import turn_vector
from terminal.engine.papers.interpenetration import (
    Patch,
    Scratch,
    clipped_distance,
    interpenetration,
    matrix,
    scratch_for,
)
from terminal.engine.pose import Pose
from terminal.jit import kernel
from terminal.scan import Doubles, Floats

SEED = 2015
TRIALS = 2  # at each temperature, as in the paper
MOST_STEPS = 10  # times the patience, by when the search is long frozen
# Keeps trials bounded where a patch could slide freely: per radian squared, then per mm squared.
STIFFNESS = np.diag([10.0] * 3 + [0.01] * 3)


class Schedule(NamedTuple):
    by_sim: bool
    """Whether to maximise SIM, or else to minimise the clipped distance."""
    temperature: float
    """At the start, in the unit of the measure."""
    stride: float
    """mm: about how far the boldest trials lift a patch off itself."""


COARSE = Schedule(False, 0.002, 0.5)
FINE = Schedule(True, 0.002, 0.3)


def anneal(patch: Patch, planes: Floats, start: Pose, schedule: Schedule, patience: int) -> Pose:
    """The best pose met before `patience` steps, the paper's K, go by without a better one."""
    if not patch.points.size:
        return start
    middle = patch.points.mean(axis=1, dtype=np.float64)
    motion, dice = matrix(start), _dice(MOST_STEPS * patience).copy()
    dice[:, :6] = dice[:, :6] @ _even_moves(patch, middle)
    _search(patch, planes, motion, middle, schedule, patience, dice, scratch_for(patch))
    return Pose(motion[:, :3], motion[:, 3])


def _even_moves(patch: Patch, middle: Doubles) -> Doubles:
    """(6, 6): small motions, each of which lifts the patch off itself by 1 mm RMS.

    A face slides along itself with little change, so trials of one size in every parameter would
    crawl down those valleys.
    """
    normals = patch.normals.T
    lifts = np.hstack([np.cross(patch.points.T - middle, normals), normals])
    return np.linalg.inv(np.linalg.cholesky(lifts.T @ lifts / len(lifts) + STIFFNESS))


@cache
def _dice(steps: int) -> Doubles:
    """(steps, 7): each step's trial, then its luck. Every search gets the same, so it repeats."""
    rng = np.random.default_rng(SEED)
    trials = rng.normal(size=(steps, 6)) * (rng.random((steps, 6)) < 0.5)
    trials *= 10 ** rng.uniform(-1, 0, (steps, 1))
    return np.column_stack([trials, rng.exponential(size=steps)])


@kernel
def _search(
    patch: Patch,
    planes: Floats,
    best: Doubles,
    middle: Doubles,
    schedule: Schedule,
    patience: int,
    dice: Doubles,
    scratch: Scratch,
) -> None:
    current, trial = best.copy(), best.copy()
    cost = least = np.inf
    temperature, waited = schedule.temperature, 0
    for step in range(len(dice)):
        _nudge(current, middle, dice[step], schedule.stride * (step > 0), trial)
        if schedule.by_sim:
            crossing, paired = interpenetration(patch, planes, trial, scratch)
            tried = 1 - crossing / max(paired, 1)
        else:
            tried = clipped_distance(patch, planes, trial, scratch)
        waited += 1
        if step == 0 or tried - cost < temperature * dice[step, 6]:  # Metropolis's rule
            current, trial, cost = trial, current, tried
            if step == 0 or cost < least:
                least, waited = cost, 0
                for k in range(best.size):
                    best.flat[k] = current.flat[k]
        if waited >= patience:
            break
        if step % TRIALS == TRIALS - 1:
            temperature *= 1 - 4 / patience


@kernel
def _nudge(motion: Doubles, middle: Doubles, die: Doubles, stride: float, out: Doubles) -> None:
    """The motion, after a small turn about the patch's middle and a small shift."""
    for row in range(3):
        turn_vector(motion[row], die, -stride, out[row])
        out[row, 3] = motion[row, 3] + die[3 + row] * stride
        for k in range(3):
            out[row, 3] += (motion[row, k] - out[row, k]) * middle[k]
