"""The average face, which fixes the axes of every surface, and how like it a shape is."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from terminal.engine.surface import CELL, COLUMNS, LEFT, ROWS, TOP, Surface, X, Y
from terminal.scan import Doubles, Floats

FILE = Path(__file__).with_name("reference.npy")
BLOCK = 4  # cells a side: shapes are judged at 6 mm, which any sensor resolves
NEAR = 6.0  # mm; few faces are further than this from the average one, anywhere above the mouth

_X, _Y = (
    axis.reshape(ROWS // BLOCK, BLOCK, -1, BLOCK).mean(axis=(1, 3)).ravel() for axis in (X, Y)
)
_NOSE = (np.abs(_X) < 22 + _Y / 5) & (_Y > -42) & (_Y < 14)
_ROUND_NOSE = ~_NOSE & (np.abs(_X) < 52) & (_Y > -58) & (_Y < 24)
_SMOOTH = np.stack(
    [(_X / 50) ** i * (_Y / 50) ** j for i in range(3) for j in range(3 - i)] + [(_X / 50) ** 4], 1
)


@cache
def reference() -> Surface:
    depth, trust = np.load(FILE).astype(np.float32)
    return Surface(depth, trust)


@dataclass(frozen=True, eq=False)
class Likeness:
    """A shape in a face's axes, set against the average face."""

    _offsets: Doubles
    _seen: Doubles

    @classmethod
    def of(cls, points: Floats) -> "Likeness":
        """From (count, 3) points."""
        cols, rows = np.rint((points[:, :2] - (LEFT, TOP)) / CELL).astype(np.intp).T
        inside = (cols >= 0) & (cols < COLUMNS) & (rows >= 0) & (rows < ROWS)
        cols, rows = cols[inside], rows[inside]
        blocks = rows // BLOCK * (COLUMNS // BLOCK) + cols // BLOCK
        offsets = points[inside, 2] - reference().depth[rows, cols]
        counts = np.bincount(blocks, minlength=len(_X))
        return cls(
            np.bincount(blocks, offsets, len(_X)) / np.maximum(counts, 1), 1.0 * (counts > 0)
        )

    def closeness(self) -> float:
        """From 0 to 1: how much of the nose, and of what lies round it, is where it should be."""
        near = self._seen * np.maximum(1 - (self._offsets / (1.5 * NEAR)) ** 2, 0) ** 2
        return float(np.sqrt(near[_NOSE].mean() * near[_ROUND_NOSE].mean()))

    def bare(self) -> float:
        """The share of the nose, or of what lies round it if less, that is seen and uncovered."""
        bare = self._seen * (np.abs(self._offsets) < 2 * NEAR)
        return float(min(bare[_NOSE].mean(), bare[_ROUND_NOSE].mean()))

    def relief(self) -> float:
        """Eye sockets, brow and cheekbones: 1 for the average face, 0 for any sheet or ball."""
        used = _ROUND_NOSE & (self._seen > 0) & (np.abs(self._offsets) < 3 * NEAR)
        if used.sum() < 40:
            return 0.0
        depth = reference().depth.reshape(ROWS // BLOCK, BLOCK, -1, BLOCK).mean(axis=(1, 3))
        shapes = np.column_stack([depth.ravel()[used], _SMOOTH[used]])
        return float(1 + np.linalg.lstsq(shapes, self._offsets[used])[0][0])
