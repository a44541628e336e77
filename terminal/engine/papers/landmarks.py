"""The eye corners, nose wings and tip, and the nine sectors that they cut a face into."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from terminal.engine.reference import reference
from terminal.engine.surface import Surface, X, Y
from terminal.scan import Doubles, Floats

# Where each lies on the average face, in mm from the tip, on the side of positive x.
EYE_CORNER = np.array([18.0, -31.0])
NOSE_WING = np.array([19.0, 6.0])
REACH = 8.0  # mm round those places to search
HOLLOW = 4.0  # cells; the size of the hollows that both lie in

# The weight of each sector in M's search: forehead, then cheeks and nose, then jaw and mouth.
SECTOR_WEIGHTS = np.array([500, 500, 500, 0, 500, 0, 0, 0, 0])


@dataclass(frozen=True, eq=False)
class Landmarks:
    eye_corners: Doubles
    """(2, 2): x and y of the inner corners, negative x first."""
    nose_wings: Doubles
    """(2, 2): likewise."""
    tip: Floats
    """(2,)."""

    @classmethod
    def of(cls, surface: Surface) -> "Landmarks":
        """A landmark that was not seen is put where the average face has it."""
        tip = surface.tip()[:2]
        filled = np.where(surface.seen, surface.depth, reference().depth)
        hollow = (filled - gaussian_filter(filled, HOLLOW)) * surface.seen
        eyes = [_deepest(hollow, EYE_CORNER * (side, 1)) for side in (-1, 1)]
        wings = [_deepest(hollow, tip + NOSE_WING * (side, 1)) for side in (-1, 1)]
        return cls(np.array(eyes), np.array(wings), tip)

    def sectors(self) -> NDArray[np.intp]:
        """(ROWS, COLUMNS): 0 to 8, in reading order.

        One cut runs through the eye corners and one through the wings, or the tip if that is
        lower. Two more run down from each corner through its wing.
        """
        eyes, base = self.eye_corners[:, 1].mean(), max(self.nose_wings[:, 1].mean(), self.tip[1])
        band = (eyes < Y).astype(np.intp) + (base < Y)
        for_each_side = zip(self.eye_corners, self.nose_wings, strict=True)
        cuts = [np.interp(Y, (eye[1], wing[1]), (eye[0], wing[0])) for eye, wing in for_each_side]
        return np.asarray(3 * band + (cuts[0] < X) + (cuts[1] < X))


def _deepest(hollow: Floats, expected: Doubles) -> Doubles:
    near = (np.hypot(X - expected[0], Y - expected[1]) < REACH) & (hollow > 0)
    if not near.any():
        return expected
    weights = hollow[near] ** 4
    return np.asarray(np.array([X[near], Y[near]], np.float64) @ weights / weights.sum())
