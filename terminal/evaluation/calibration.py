"""Moving the thresholds to suit a site's own people and camera.

A shift is added to every threshold. Tightening needs only a sign of false accepts, and loosening
needs proof that there will be few enough.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terminal.engine.choices import Level
from terminal.engine.decision import IDENTIFY, UNSURE_BAND, VERIFY, thresholds_for
from terminal.evaluation.rates import TAIL, share
from terminal.evaluation.trial import Trial
from terminal.scan import Doubles

LOOSEST = -1.0  # a tenfold rate; the scores below the unsure band are not worked out in full
STEP = 0.05


@dataclass(frozen=True, eq=False)
class Strangers:
    """What people scored against galleries that did not hold them."""

    best: Doubles
    """(searches,): each search's best score, less log10 of the number of templates searched."""
    people: NDArray[np.intp]
    """(searches,): whose each is."""
    pairs: Doubles
    """The score of every pair of different people."""

    @classmethod
    def of(cls, trial: Trial) -> "Strangers":
        sizes = trial.templates_of_others
        searched = trial.acquired & (sizes > 0)
        best = trial.rivals[searched, 0] - np.log10(sizes[searched])
        return cls(best, trial.people[searched], trial.scores[trial.impostors].astype(float))

    def passing(self, level: Level, shift: float) -> NDArray[np.bool_]:
        """Which searches reach the threshold, even if a second match would leave them unsure."""
        return self.best >= thresholds_for(level, 1, shift=shift).accept


def fit_shift(strangers: Strangers, level: Level, present: float = 0.0) -> float:
    """The shift for one level, given the one in force."""
    promised = 10 ** -IDENTIFY[level]
    least = max(_needed_to_identify(strangers, level, present), _needed_to_verify(strangers, level))
    steps = math.ceil(max(least, LOOSEST) / STEP)
    if steps * STEP > present + 1e-9:
        return round(steps * STEP, 2)
    shift = present
    for step in range(round(present / STEP) - 1, steps - 1, -1):
        if share(strangers.passing(level, step * STEP), strangers.people).high > promised:
            break
        shift = round(step * STEP, 2)
    return shift


def people_to_loosen(level: Level) -> int:
    """How many must be searched for, with no false accept, to prove the level's rate."""
    return math.ceil(math.log(TAIL) / math.log1p(-(10 ** -IDENTIFY[level])))


def _needed_to_identify(strangers: Strangers, level: Level, present: float) -> float:
    """-inf, unless too many pass, or so many come close that too many would.

    A score is meant to cut strangers tenfold for each point. So if a share of them reach some
    score, the threshold belongs as many points above it as that share is tenfolds too high.
    """
    promised, accept = 10 ** -IDENTIFY[level], IDENTIFY[level]
    near = np.sort(strangers.best[strangers.best >= accept + min(present, 0) - UNSURE_BAND])[::-1]
    count = int(promised * len(strangers.best)) + 1  # the fewest that are too many
    too_many, needed = strangers.passing(level, present).sum() >= count, -math.inf
    while count <= len(near):
        score = float(near[count - 1])
        rate = share(strangers.best >= score, strangers.people)
        needed = max(needed, score + math.log10(count / len(strangers.best) / promised) - accept)
        too_many |= score + math.log10(max(rate.low / promised, 1)) > accept + present
        count *= 2
    return needed + 1e-6 if too_many else -math.inf


def _needed_to_verify(strangers: Strangers, level: Level) -> float:
    """The least shift at which no more pairs pass 1:1 than the level allows."""
    if not len(strangers.pairs):
        return -math.inf
    allowed = int(len(strangers.pairs) * 10 ** -VERIFY[level])
    return float(np.partition(strangers.pairs, -1 - allowed)[-1 - allowed]) - VERIFY[level] + 1e-6
