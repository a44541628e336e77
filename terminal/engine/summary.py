"""A shape code in 576 bytes, which is all that a search holds in memory for each template."""

import numpy as np
from numpy.typing import NDArray

from terminal.engine.code import Code
from terminal.engine.model import PERSONAL, ShapeModel
from terminal.jit import kernel
from terminal.scan import Doubles, Floats

Summaries = NDArray[np.int16]

WIDTH = 3 * PERSONAL  # the likeliest true weights, the measured ones, and their deviations
UNIT = 64.0  # steps for one day-to-day standard deviation


def summarise(code: Code, model: ShapeModel) -> Summaries:
    """(WIDTH,)."""
    parts = _likeliest(code, model)[0], code.weights, np.sqrt(np.diag(code.spread))
    return np.asarray(np.rint(np.concatenate(parts) * UNIT).clip(-32767, 32767), "<i2")


def measured(summaries: Summaries) -> tuple[Doubles, Doubles]:
    """Twice (count, PERSONAL): the weights as they were measured, and their variances."""
    weights, deviations = np.hsplit(summaries[:, PERSONAL:] / UNIT, 2)
    return weights, deviations**2


def nearness(probe: Code, summaries: Summaries, model: ShapeModel) -> Floats:
    """(count,): roughly twice the log odds that each is the probe's person, up to a constant."""
    weights, variances = _likeliest(probe, model)
    explained = 1 - variances / model.between[:PERSONAL]
    apart = variances * (1 + explained) * UNIT**2
    pull, cost = 2 * weights * UNIT / apart, explained / apart
    return _quadratic(summaries, pull.astype(np.float32), cost.astype(np.float32))


def _likeliest(code: Code, model: ShapeModel) -> tuple[Doubles, Doubles]:
    """Each weight's likeliest true value, and its variance, knowing how faces vary."""
    between = model.between[:PERSONAL]
    inverse = np.linalg.inv(code.spread + np.diag(between))
    return between * (inverse @ code.weights), between - between**2 * np.diag(inverse)


@kernel
def _quadratic(summaries: Summaries, pull: Floats, cost: Floats) -> Floats:
    totals = np.empty(len(summaries), np.float32)
    for row in range(len(summaries)):
        total = np.float32(0)
        for k in range(len(pull)):
            weight = np.float32(summaries[row, k])
            total += weight * (pull[k] - weight * cost[k])
        totals[row] = total
    return totals
