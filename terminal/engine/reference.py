"""The average face, which fixes the axes of every surface, and how like a face a shape is."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from terminal.engine.surface import CELL, COLUMNS, LEFT, ROWS, TOP, Surface, X, Y
from terminal.scan import Doubles, Floats, Mask

FILE = Path(__file__).with_name("reference.npz")
BLOCK = 4  # cells a side: shapes are judged at 6 mm, which any sensor resolves
MODES = 16  # ways in which faces differ at that scale
NOISE = 2.0  # mm that a block may be off after the fit, through the sensor or the person
COVERED = 14.0  # mm from the average face; beyond this lies a hand or a mask, not skin


def _blocks(grid: Floats) -> Floats:
    return np.asarray(grid.reshape(ROWS // BLOCK, BLOCK, -1, BLOCK).mean(axis=(1, 3)).ravel())


_X, _Y = _blocks(X), _blocks(Y)
_NOSE = (np.abs(_X) < 22 + _Y / 5) & (_Y > -42) & (_Y < 14)
JUDGED = (np.hypot(_X / 52, (_Y + 10) / 52) < 1) & (_Y > -56) & (_Y < 24)
_ROUND_NOSE = JUDGED & ~_NOSE
# Any sheet or ball: polynomials, free up to the second degree and gentle up to the fourth.
_POWERS = [(i, degree - i) for degree in range(5) for i in range(degree + 1)]
_SMOOTH = np.column_stack(
    [(_X / 50) ** i * ((_Y + 15) / 40) ** j * (100 if i + j < 3 else 4) for i, j in _POWERS]
)


@cache
def reference() -> Surface:
    with np.load(FILE) as stored:
        return Surface(stored["depth"].astype(np.float32), stored["seen"].astype(np.float32))


@cache
def _shapes() -> tuple[Floats, Doubles]:
    """The average face's blocks, and (blocks, MODES): its modes at one standard deviation."""
    with np.load(FILE) as stored:
        return _blocks(reference().depth), stored["modes"].astype(np.float64)


@dataclass(frozen=True, eq=False)
class Outline:
    """A shape in a face's axes, coarsely, as its offsets from the average face."""

    offsets: Doubles
    seen: Mask

    @classmethod
    def of(cls, points: Floats) -> "Outline":
        """From (count, 3) points."""
        cols, rows = np.rint((points[:, :2] - (LEFT, TOP)) / CELL).astype(np.intp).T
        inside = (cols >= 0) & (cols < COLUMNS) & (rows >= 0) & (rows < ROWS)
        cols, rows = cols[inside], rows[inside]
        blocks = rows // BLOCK * (COLUMNS // BLOCK) + cols // BLOCK
        offsets = points[inside, 2] - reference().depth[rows, cols]
        counts = np.bincount(blocks, minlength=len(_X))
        return cls(np.bincount(blocks, offsets, len(_X)) / np.maximum(counts, 1), counts > 0)

    def bare(self) -> float:
        """The share of the nose, or of what lies round it if less, that is seen and uncovered."""
        bare = self.seen & (np.abs(self.offsets) < COVERED)
        return float(min(bare[_NOSE].mean(), bare[_ROUND_NOSE].mean()))

    def likeness(self) -> float:
        """How much better a face explains the shape than any smooth thing does, as a log ratio.

        Faces give 0.4 to 2.5. Whatever no face comes near, such as rough cloth, gives 0.
        """
        used, (average, modes) = JUDGED & self.seen, _shapes()
        as_face = _misfit(modes[used], self.offsets[used]) if used.any() else np.inf
        if as_face > (1.5 * NOISE) ** 2:
            return 0.0
        as_smooth = _misfit(_SMOOTH[used], self.offsets[used] + average[used])
        return float(np.log((as_smooth + 0.1) / (as_face + 0.1)))

    def relief(self) -> float:
        """Eye sockets, brow and cheekbones: 1 for the average face, and 0 for any sheet or ball.

        It leaves the nose out, which is easy to fold from paper.
        """
        used = _ROUND_NOSE & self.seen & (np.abs(self.offsets) < COVERED)
        shapes = np.column_stack([_shapes()[0][used], _SMOOTH[used][:, [0, 1, 2, 3, 4, 5, 14]]])
        return float(1 + np.linalg.lstsq(shapes, self.offsets[used])[0][0])


def _misfit(modes: Doubles, shape: Doubles) -> float:
    """The cost in mm² a block of a robust fit, counting how unusual its weights are."""
    say = np.ones(len(shape))
    for _ in range(2):
        weighted = modes.T * say
        normal = weighted @ modes + NOISE**2 * np.eye(modes.shape[1])
        weights = np.linalg.solve(normal, weighted @ shape)
        say = 1 / (1 + ((shape - modes @ weights) / 3) ** 2)
    return float((NOISE**2 * weights @ weights - 9 * np.log(say).sum()) / len(shape))
