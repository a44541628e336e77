"""From either paper's own measure to the common score."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from terminal.engine.choices import Method
from terminal.scan import Doubles

FILE = Path(__file__).with_name("scales.json")  # written by `python -m benchmarks.paper_scales`
LEAST_SHARE = 0.45  # of a region; the scales were fitted on little less, so less proves nothing
LEAST_MISFIT = 0.01  # only a scan against itself comes closer
NOTHING = -30.0  # the score of two surfaces with nothing in common


class Agreement(NamedTuple):
    """What a comparison measured."""

    misfit: float
    """The method's own measure, as a number that falls to 0 for equal surfaces."""
    share: float
    """How much of the region both surfaces saw."""
    noise: float
    """mm, of the two together."""


@dataclass(frozen=True)
class Scale:
    """Few strangers come close, and their number falls as a power of the misfit.

    It is fitted on people who resemble each other, since one template cannot show that they don't.
    """

    limit: float
    """The misfit that scores 0, with no noise and the whole region seen."""
    steepness: float
    """What a misfit ten times smaller adds to the score."""
    by_noise: float
    """The limit grows tenfold for each 1 / by_noise mm² of noise."""
    by_share: float
    """The limit goes as this power of the share."""
    most_noise: float
    """More than the scale was fitted on earns no more allowance."""
    likeness: tuple[float, float] = (0.0, 0.0)
    """The least and most that those people's templates scored against each other, by sensor."""

    def scores(self, agreements: ArrayLike) -> Doubles:
        """Of one Agreement, or of (count, 3) of them."""
        misfit, share, noise = np.transpose(agreements)
        allowance = self.by_noise * np.minimum(noise, self.most_noise) ** 2
        limit = self.limit * 10**allowance * np.clip(share, 0.01, 1) ** self.by_share
        scores = self.steepness * np.log10(limit / np.clip(misfit, LEAST_MISFIT, 1e9))
        return np.asarray(np.maximum(scores, NOTHING))


@cache
def scale_for(method: Method, measure: str) -> Scale:
    return Scale(**json.loads(FILE.read_bytes())[method][measure])
