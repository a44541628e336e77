"""Whether the face at the camera is still the one that was there before."""

from collections import deque

import numpy as np

from terminal.engine.code import Code
from terminal.engine.evidence import log_density
from terminal.engine.model import PERSONAL, ShapeModel

# Of a code's spread. Within a visit a face varies less than from day to day, and on a real camera
# it can vary more, so each explanation takes the scale that suits it best.
SCALES = (0.5, 1.0, 2.0)


def odds(one: Code, other: Code, model: ShapeModel) -> float:
    """The log odds that two moments show one person. `benchmarks.kiosk swaps` shows their range."""
    offset, spread = one.weights - other.weights, one.spread + other.spread
    apart = np.diag(2 * model.between[:PERSONAL])
    same = max(log_density(offset, scale * spread) for scale in SCALES)
    return same - max(log_density(offset, scale * spread + apart) for scale in SCALES)


class Continuity:
    """Expression, pose and a camera's fixed noise all drift, whereas a swap is abrupt."""

    def __init__(self, first: Code, model: ShapeModel) -> None:
        self._first, self._model = first, model
        # The latest is passed over: it may straddle a swap, and so resemble both people.
        self._recent = deque([first], maxlen=2)
        self.doubts = 0
        """How many glimpses in a row have looked like someone else."""
        self.doubt = 0.0
        """The log odds of that, added up over them."""

    def holds(self, code: Code, bar: float = 0.0) -> bool:
        """Whether the next glimpse's code is this person's, by log odds of over `bar`."""
        best = odds(self._first, code, self._model)
        if best <= bar:
            best = max(best, odds(self._recent[0], code, self._model))
        if best <= bar:
            self.doubts, self.doubt = self.doubts + 1, self.doubt + bar - best
            return False
        self._recent.append(code)
        self.doubts, self.doubt = 0, 0.0
        return True
