"""Verification: the ROC, and what is read from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from terminal.evaluation.rates import TAIL, TOO_FEW, Rate, share
from terminal.evaluation.trial import Trial
from terminal.scan import Doubles, Floats

FARS = {"0.01": 1e-2, "0.001": 1e-3, "0.0001": 1e-4, "0.00001": 1e-5}
RESAMPLES = 200
MOST_RESAMPLED = 200_000  # impostor pairs of each kind, which bounds the time for a large set


@dataclass(frozen=True, eq=False)
class Roc:
    """The corners of the curve, from the strictest threshold to the loosest."""

    far: Doubles
    vr: Doubles

    def vr_at(self, far: float) -> float:
        """The most that any threshold verifies without passing this false-accept rate."""
        return float(self.vr[self.far <= far * (1 + 1e-9)].max())

    def eer(self) -> float:
        return float(np.interp(1, self.far + self.vr, self.far))


class Pairs:
    """A trial's scores, as pairs of the same person and of different people."""

    def __init__(self, trial: Trial) -> None:
        self._trial, self._people = trial, trial.people[trial.members]
        self.genuine = trial.genuine[trial.members]
        """A failure is -inf, which no threshold accepts."""
        self.impostor = trial.scores[trial.impostors]
        self._corners = np.unique(self.genuine[np.isfinite(self.genuine)])

    def measurable(self, far: float) -> bool:
        """Whether this rate of false accepts amounts to a pair or more."""
        return len(self.genuine) > 0 and len(self.impostor) * far > 1 - 1e-9

    @cached_property
    def roc(self) -> Roc:
        parts = np.array_split(self.impostor, len(self.impostor) // MOST_RESAMPLED + 1)
        false = np.sum([self._tally(self._places(part)) for part in parts], axis=0)
        return self._curve(np.ones(len(self.genuine)), false)

    def verified(self, far: float) -> NDArray[np.bool_]:
        """Which genuine pairs pass at the loosest threshold that keeps to this rate."""
        allowed = min(int(len(self.impostor) * far * (1 + 1e-9)), len(self.impostor) - 1)
        return np.asarray(self.genuine > np.partition(self.impostor, -1 - allowed)[-1 - allowed])

    def rates(self) -> tuple[Rate, dict[str, Rate]]:
        """The EER, and the verification rate at each of FARS.

        People are resampled, on both sides of a pair, so that intervals cover the doubt about the
        threshold too. Resampling shows no doubt where there is no error, so each interval is at
        least as wide as that at a fixed threshold.
        """
        vr = dict.fromkeys(FARS, TOO_FEW)
        if not self.measurable(1):
            return TOO_FEW, vr
        whole, curves = self.roc, list(self._resampled())
        for key, far in FARS.items():
            if self.measurable(far):
                fixed = share(self.verified(far), self._people)
                vr[key] = _widened(whole.vr_at(far), fixed, [curve.vr_at(far) for curve in curves])
        fixed = share(~self.verified(whole.eer()), self._people)
        eer = _widened(whole.eer(), fixed, [curve.eer() for curve in curves])
        return eer.as_error(len(self.impostor)), vr

    def _resampled(self) -> Iterator[Roc]:
        """The highest impostor pairs all take part, and a sample stands for the rest."""
        trial, (sampler, random) = self._trial, np.random.default_rng(0).spawn(2)
        step = len(self.impostor) // MOST_RESAMPLED + 1
        cut, sampled = np.quantile(self.impostor, 1 - 1 / step), np.zeros(trial.scores.shape, bool)
        sampled.flat[sampler.choice(sampled.size, sampled.size // step, replace=False)] = True
        rows, columns = np.nonzero(trial.impostors & (sampled | (trial.scores > cut)))
        scores, people = trial.scores[rows, columns], trial.people
        places, stands_for, probes = (
            self._places(scores),
            np.where(scores > cut, 1, step),
            people[rows],
        )
        everyone = np.union1d(people, np.arange(len(trial.enrolled)))
        for _ in range(RESAMPLES):
            drawn = random.choice(everyone, len(everyone))
            times = np.bincount(drawn, minlength=everyone[-1] + 1).astype(float)
            false = self._tally(places, times[probes] * times[columns] * stands_for)
            if false.any() and times[self._people].any():
                yield self._curve(times[self._people], false)

    def _places(self, scores: Floats) -> NDArray[np.intp]:
        """The curve turns only at genuine scores, so a score is on one of those or between two."""
        corners = self._corners
        return (
            2 * len(corners) - corners.searchsorted(scores) - corners.searchsorted(scores, "right")
        )

    def _tally(self, places: NDArray[np.intp], weights: Doubles | None = None) -> Doubles:
        return np.bincount(places, weights, 2 * len(self._corners) + 1).astype(np.float64)

    def _curve(self, weights: Doubles, false: Doubles) -> Roc:
        passed = self._tally(self._places(self.genuine), weights * np.isfinite(self.genuine))
        far, vr = false.cumsum() / max(false.sum(), 1), passed.cumsum() / max(weights.sum(), 1)
        return Roc(np.append(0, far), np.append(0, vr))


def _widened(value: float, fixed: Rate, resampled: list[float]) -> Rate:
    low, high = np.quantile(resampled, [TAIL, 1 - TAIL])
    return Rate(value, float(min(low, fixed.low, value)), float(max(high, fixed.high, value)))
