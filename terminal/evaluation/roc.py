"""Verification: the ROC, and what is read from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terminal.evaluation.rates import TAIL, TOO_FEW, Rate, share
from terminal.scan import Doubles, Floats

FARS = {"0.01": 1e-2, "0.001": 1e-3, "0.0001": 1e-4, "0.00001": 1e-5}
RESAMPLES = 200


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
    """Scores of genuine and impostor pairs, and the people in them, who are counted from 0."""

    def __init__(
        self,
        genuine: Floats,
        people: NDArray[np.intp],
        impostor: Floats,
        impostors: tuple[NDArray[np.intp], NDArray[np.intp]],
    ) -> None:
        """A genuine score of -inf is a failure, which no threshold accepts."""
        self.genuine, self.impostor = genuine, impostor
        self._people, self._impostors = people, impostors
        # The curve turns only at genuine scores, so any other score need only be placed
        # among those: on one, or between two.
        corners = np.unique(genuine[np.isfinite(genuine)])
        self._places = 2 * len(corners) + 1
        self._genuine_place, self._impostor_place = (
            self._places - 1 - corners.searchsorted(scores) - corners.searchsorted(scores, "right")
            for scores in (genuine, impostor)
        )

    def measurable(self, far: float) -> bool:
        """Whether this rate of false accepts amounts to a pair or more."""
        return len(self.genuine) > 0 and len(self.impostor) * far > 1 - 1e-9

    def roc(self, weights: Doubles | None = None) -> Roc:
        """`weights` says how many times each person counts."""
        genuine, impostor = np.ones(len(self.genuine)), None
        if weights is not None:
            genuine = weights[self._people]
            impostor = weights[self._impostors[0]] * weights[self._impostors[1]]
        passed = np.bincount(self._genuine_place, genuine * np.isfinite(self.genuine), self._places)
        false = np.bincount(self._impostor_place, impostor, self._places)
        far, vr = false.cumsum() / max(false.sum(), 1), passed.cumsum() / max(genuine.sum(), 1)
        return Roc(np.append(0, far), np.append(0, vr))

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
        everyone = np.flatnonzero(np.bincount(np.concatenate([self._people, *self._impostors])))
        random = np.random.default_rng(0)
        draws = (random.choice(everyone, len(everyone)) for _ in range(RESAMPLES))
        weights = (np.bincount(draw, minlength=everyone[-1] + 1).astype(float) for draw in draws)
        curves = [self.roc(each) for each in weights if each[self._people].any()]
        whole = self.roc()
        for key, far in FARS.items():
            if self.measurable(far):
                fixed = share(self.verified(far), self._people)
                vr[key] = _widened(whole.vr_at(far), fixed, [curve.vr_at(far) for curve in curves])
        fixed = share(~self.verified(whole.eer()), self._people)
        eer = _widened(whole.eer(), fixed, [curve.eer() for curve in curves if curve.far[-1]])
        return eer.as_error(len(self.impostor)), vr


def _widened(value: float, fixed: Rate, resampled: list[float]) -> Rate:
    low, high = np.quantile(resampled, [TAIL, 1 - TAIL])
    return Rate(value, float(min(low, fixed.low, value)), float(max(high, fixed.high, value)))
