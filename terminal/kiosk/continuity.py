"""Whether the face at the camera is still the one that was there before."""

from collections import deque

from terminal.engine.code import Code
from terminal.engine.evidence import same_face
from terminal.engine.model import ShapeModel

# Log odds of one person against two. `python -m benchmarks.kiosk swaps` shows how they fall.
SAME, ANOTHER = 0.0, -12.0


class Continuity:
    """Expression, pose and a camera's fixed noise all drift, whereas a swap is abrupt."""

    def __init__(self, first: Code, model: ShapeModel) -> None:
        self._first, self._model = first, model
        # The latest is passed over: it may straddle a swap, and so resemble both people.
        self._recent = deque([first], maxlen=2)

    def odds(self, code: Code) -> float:
        """That the next glimpse's code is this person's."""
        odds = same_face(self._first, code, self._model)
        if odds <= SAME:
            odds = max(odds, same_face(self._recent[0], code, self._model))
        if odds > SAME:
            self._recent.append(code)
        return odds
