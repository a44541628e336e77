"""From scores to a decision, by two thresholds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from terminal.engine.choices import Level

# The score that one stranger in so many visits reaches against a gallery of one.
IDENTIFY = {Level.CONVENIENT: 2.0, Level.STANDARD: 3.0, Level.STRICT: 4.0}
VERIFY = {Level.CONVENIENT: 3.0, Level.STANDARD: 4.0, Level.STRICT: 5.0}
UNSURE_BAND = 1.5  # so about 3 strangers in 100 are asked to look again at the standard level


class Decision(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    UNSURE = "unsure"
    NO_FACE = "no_face"
    ERROR = "error"


@dataclass(frozen=True)
class Thresholds:
    accept: float
    reject: float


def thresholds_for(
    level: Level, templates: int, *, claimed: bool = False, looks: float = 1, shift: float = 0
) -> Thresholds:
    """Every template and every independent look is one more chance for a stranger.

    `claimed` makes it 1:1, and `shift` is a site's calibration.
    """
    chances = math.log10(max(templates, 1) * looks)
    accept = (VERIFY if claimed else IDENTIFY)[level] + chances + shift
    return Thresholds(accept, accept - UNSURE_BAND)


def decide(scores: Sequence[float], thresholds: Thresholds) -> tuple[Decision, str]:
    """Judges the best of some people's scores, given best first, and says why."""
    if not scores:
        return Decision.REJECT, "nobody is enrolled"
    if scores[0] >= thresholds.accept:
        if len(scores) > 1 and scores[1] >= thresholds.accept:
            return Decision.UNSURE, "more than one person matches"
        return Decision.ACCEPT, "recognised"
    if scores[0] >= thresholds.reject:
        return Decision.UNSURE, "close, but not close enough"
    return Decision.REJECT, "not recognised"
