"""A shape seen coarsely: enough to tell whether it is a face, and how that face is tilted."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from terminal.engine import reference as average
from terminal.engine.pose import Pose, turned
from terminal.engine.surface import CELL, COLUMNS, LEFT, ROWS, TOP, X, Y
from terminal.scan import Doubles, Floats, Mask

BLOCK = 4  # cells a side: 6 mm, which any sensor resolves
NOISE = 2.0  # mm that a block may be off after a fit, through the sensor or the person
COVERED = 5.0  # mm off the fitted face; beyond this lies a hand or a mask, not skin
FEW_MODES = 18  # about as many as _SMOOTH has, so that neither wins by having more

_X, _Y = average.squares(X, BLOCK), average.squares(Y, BLOCK)
_MIDDLE = (np.hypot(_X, _Y + 10) < 52) & (_Y > -56) & (_Y < 24)
_NOSE = _MIDDLE & (np.abs(_X) < 22 + _Y / 5) & (_Y > -42) & (_Y < 14)
_ROUND_NOSE = _MIDDLE & ~_NOSE
# Any sheet or ball: polynomials, free up to the second degree and gentle up to the fourth.
_POWERS = [(i, degree - i) for degree in range(5) for i in range(degree + 1)]
_SMOOTH = np.column_stack(
    [(_X / 50) ** i * ((_Y + 15) / 40) ** j * (100 if i + j < 3 else 4) for i, j in _POWERS]
)


@dataclass(frozen=True, eq=False)
class _Faces:
    """How faces look in blocks. Modes are (blocks, count), at one standard deviation."""

    depth: Floats
    modes: Doubles
    leftover: Doubles
    """mm² that the modes cannot draw; infinite where the average face has no block."""
    nodding: Doubles
    """Turning about x by a radian, and shifting along y and z by 30 mm."""
    middle_modes: Doubles
    """For the middle of a face that is only roughly placed."""


@cache
def _faces() -> _Faces:
    with np.load(average.FILE) as stored:
        modes, leftover = stored["modes"].astype(np.float64), stored["leftover"].astype(np.float64)
    nodding = average.motions(BLOCK)[:, [0, 4, 5]] * np.array([1.0, 30, 30])
    middle = np.column_stack([modes, nodding / 10]) * _MIDDLE[:, None]
    few = middle @ np.linalg.eigh(middle.T @ middle)[1][:, -FEW_MODES:]
    return _Faces(average.squares(average.reference().depth, BLOCK), modes, leftover, nodding, few)


@dataclass(frozen=True, eq=False)
class Outline:
    """A shape in a face's axes, as its blocks' offsets from the average face."""

    offsets: Doubles
    seen: Mask

    @classmethod
    def of(cls, points: Floats) -> "Outline":
        """From (count, 3) points."""
        cols = np.rint((points[:, 0] - LEFT) / CELL).astype(np.intp).clip(0, COLUMNS - 1)
        rows = np.rint((points[:, 1] - TOP) / CELL).astype(np.intp).clip(0, ROWS - 1)
        cells, face = rows * COLUMNS + cols, average.reference()
        blocks = rows // BLOCK * (COLUMNS // BLOCK) + cols // BLOCK
        over = face.trust.take(cells)  # the border is 0, so points off the grid count for nothing
        counts = np.bincount(blocks, over, len(_X))
        sums = np.bincount(blocks, over * (points[:, 2] - face.depth.take(cells)), len(_X))
        return cls(sums / np.maximum(counts, 1), counts > 0)

    def coverage(self) -> float:
        """The share of the nose, or of what lies round it if less, that is seen."""
        return _least_share(self.seen)

    def bare(self) -> float:
        """As `coverage`, leaving out what no face could be."""
        used, bare = _MIDDLE & self.seen, self.seen.copy()
        bare[used] = np.abs(_fit(_faces().middle_modes[used], self.offsets[used])[1]) < COVERED
        return _least_share(bare)

    def misfit(self) -> float:
        """How badly the best face fits, in mm² a block. Most faces give 1 or 2."""
        used = _MIDDLE & self.seen
        return _cost(*_fit(_faces().middle_modes[used], self.offsets[used]))

    def likeness(self) -> float:
        """How much better a face explains the shape than any smooth thing does, as a log ratio.

        A flat face gains little by that, so its relief counts too. Faces give 0.5 to 3, and
        whatever no face comes near, such as rough cloth, gives 0.
        """
        used, as_face = _MIDDLE & self.seen, self.misfit()
        if as_face > (1.5 * NOISE) ** 2:
            return 0.0
        as_smooth = _cost(*_fit(_SMOOTH[used], (self.offsets + _faces().depth)[used]))
        ratio = float(np.log((as_smooth + 0.1) / (as_face + 0.1)))
        return ratio + 0.45 * min(self.relief(), 1) if ratio > 0 else 0.0

    def relief(self) -> float:
        """Eye sockets, brow and cheekbones: about 1 for a face, and 0 for any sheet or ball.

        It leaves the nose out, which is easy to fold from paper.
        """
        others = np.column_stack([_SMOOTH[:, :6], _faces().middle_modes / 2])
        return self._share_of_average(_ROUND_NOSE & self.seen, others)

    def contour(self) -> float:
        """As `relief`, but from brow to chin, which tells even a flat face from a sheet."""
        faces = _faces()
        used = self.seen & np.isfinite(faces.leftover) & ~_NOSE & (np.hypot(_X, _Y + 5) < 70)
        ball = 4 * ((_X**2 + _Y**2) / 2500) ** 2
        return self._share_of_average(used, np.column_stack([_SMOOTH[:, [*range(6), -1]], ball]))

    def nod(self) -> Pose:
        """The motion within the symmetry plane that puts the skull where the average one is.

        Fitting the person's build and expression alongside keeps them from passing for a tilt.
        """
        faces = _faces()
        used = self.seen & np.isfinite(faces.leftover) & (np.abs(self.offsets) < 25)
        scale = NOISE / np.sqrt(3 * (faces.leftover[used] + 0.5))
        shapes = np.column_stack([faces.nodding, faces.modes])[used] * scale[:, None]
        pitch, y, z = _fit(shapes, self.offsets[used] * scale)[0][:3]
        return Pose(turned(pitch=-np.degrees(pitch)).rotation, np.array([0, -30 * y, -30 * z]))

    def _share_of_average(self, used: Mask, others: Doubles) -> float:
        depth = _faces().depth
        shapes = np.column_stack([100 * depth, others])  # a hundredfold, to be free of the prior
        return float(100 * _fit(shapes[used], (self.offsets + depth)[used])[0][0])


def _least_share(blocks: Mask) -> float:
    return float(min(blocks[_NOSE].mean(), blocks[_ROUND_NOSE].mean()))


def _fit(modes: Doubles, shape: Doubles) -> tuple[Doubles, Doubles]:
    """The weights, taken as standard normal, and the residual, of a robust fit."""
    say = np.ones(len(shape))
    for _ in range(2):
        weighted = modes.T * say
        normal = weighted @ modes + NOISE**2 * np.eye(modes.shape[1])
        weights = np.linalg.solve(normal, weighted @ shape)
        residual = shape - modes @ weights
        say = 1 / (1 + (residual / 3) ** 2)
    return np.asarray(weights, np.float64), residual


def _cost(weights: Doubles, residual: Doubles) -> float:
    """What `_fit` minimises, in mm² a block."""
    total = NOISE**2 * weights @ weights + 9 * np.log1p((residual / 3) ** 2).sum()
    return float(total / max(len(residual), 1))
