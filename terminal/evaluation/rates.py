"""Rates with 95% confidence intervals by person, since one person's scans fail together."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from terminal.scan import Mask

TAIL = 0.025
LEAST_TRIALS = 100  # to say that no error was seen; fewer could hide a rate of 3% or more


@dataclass(frozen=True)
class Rate:
    value: float | None
    """None if the data are too few to measure it."""
    low: float = 0.0
    high: float = 1.0

    def __str__(self) -> str:
        if self.value is None:
            return "too few to measure" + (f" (under {_percent(self.high)})" * (self.high < 1))
        if self.value == 0:
            return f"none seen (under {_percent(self.high)})"
        return f"{_percent(self.value)} ({_percent(self.low)} to {_percent(self.high)})"

    def as_error(self, trials: int) -> "Rate":
        """An error rate is never given as zero on the strength of a few trials."""
        return Rate(None, 0, self.high) if self.value == 0 and trials < LEAST_TRIALS else self


TOO_FEW = Rate(None)


def share(hits: Mask, people: NDArray[np.intp]) -> Rate:
    """The share of trials that hit, given whose each trial is.

    The interval is Clopper and Pearson's, on as many independent trials as would give the variance
    that is seen between people. With all hits or none there is no variance to see, and each person
    counts once.
    """
    if not len(hits):
        return TOO_FEW
    value = float(hits.mean())
    person = np.unique(people, return_inverse=True)[1]
    trials, count = np.bincount(person), int(person.max()) + 1
    independent = float(count)
    if 0 < value < 1 and count > 1:
        surplus = np.bincount(person, hits) - value * trials
        variance = (surplus**2).sum() * count / (count - 1) / len(hits) ** 2
        independent = value * (1 - value) / max(variance, value * (1 - value) / len(hits))
    hit, missed = value * independent, (1 - value) * independent
    low = float(betaincinv(hit, missed + 1, TAIL)) if hit else 0.0
    high = float(betaincinv(hit + 1, missed, 1 - TAIL)) if missed else 1.0
    return Rate(value, low, high)


def _percent(fraction: float) -> str:
    """With two figures of its distance from none or all, so that it rounds to neither."""
    gap = 100 * min(fraction, 1 - fraction)
    decimals = max(1, 1 - math.floor(math.log10(gap))) if gap > 0 else 0
    return f"{round(100 * fraction, decimals):.10g}%"
