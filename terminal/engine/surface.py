"""A face as a range image in its own axes: the template, from which all else is derived."""

from dataclasses import dataclass

import numpy as np

from terminal.scan import Floats, Mask

CELL = 1.5  # mm; finer cells add bytes and no accuracy
RADIUS = 90.0  # of the crop round the nose tip, from Li and Da
ROWS, COLUMNS = 116, 100
TOP, LEFT = -89.25, -74.25  # the centre of the first cell, which makes the grid symmetric in x

Y, X = np.meshgrid(
    TOP + CELL * np.arange(ROWS, dtype=np.float32),
    LEFT + CELL * np.arange(COLUMNS, dtype=np.float32),
    indexing="ij",
)


@dataclass(frozen=True, eq=False)
class Surface:
    depth: Floats
    """(ROWS, COLUMNS): how far each cell lies behind the origin, and 0 where unseen."""
    trust: Floats
    """(ROWS, COLUMNS): from 0, unseen, to 1, seen as well as the best of this scan's skin."""

    @property
    def seen(self) -> Mask:
        return self.trust > 0

    def points(self, region: Mask | None = None) -> Floats:
        """(count, 3): the seen cells of a region."""
        cells = self.seen if region is None else self.seen & region
        return np.stack([X[cells], Y[cells], self.depth[cells]], axis=1)

    def mirrored(self) -> "Surface":
        return Surface(self.depth[:, ::-1].copy(), self.trust[:, ::-1].copy())

    def tip(self) -> Floats:
        """(3,): this nose's own tip. The origin is where the average face's would be."""
        nose = self.points(np.hypot(X, Y) < 14)
        if not len(nose):
            return np.zeros(3, np.float32)
        weights = np.exp(nose[:, 2].min() - nose[:, 2])  # the foremost millimetre or two
        return np.asarray(weights @ nose / weights.sum())
