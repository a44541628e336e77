"""A surface made ready for either method: hair off, stripes bridged, noise measured."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from terminal.engine.patches import hair
from terminal.engine.reference import reference
from terminal.engine.regions import STABLE, B, F
from terminal.engine.surface import COLUMNS, ROWS, Surface
from terminal.scan import Floats, Mask

SUPPORT = 0.15  # of a cell's surroundings must be skin, which bridges stripes but not holes
RIPPLE = 3  # cells; a stereo camera's noise is correlated over about this much


@dataclass(frozen=True, eq=False)
class Skin:
    surface: Surface
    noise: float
    """mm: the ripple that is left in it, which includes a face's own finest detail."""

    @classmethod
    def of(cls, surface: Surface, blur: float) -> "Skin":
        """Smoothed over `blur` cells."""
        # Smoothing the offsets from the average face keeps slopes true at the edge of a hole.
        average = reference()
        bare = (surface.seen & average.seen & ~_covered(surface)).astype(np.float32)
        support = gaussian_filter(bare, blur)
        seen = (support > SUPPORT) & average.seen
        offsets = gaussian_filter((surface.depth - average.depth) * bare, blur)
        offsets /= np.maximum(support, SUPPORT)
        smooth = Surface((average.depth + offsets) * seen, seen.astype(np.float32))
        return cls(smooth, _ripple(offsets, seen & F & STABLE))


def lattice(step: int) -> Mask:
    """Every so many cells, each way."""
    cells = np.zeros((ROWS, COLUMNS), bool)
    cells[::step, ::step] = True
    return cells


def area(region: Mask) -> int:
    """How many of its cells the average face has."""
    return int(np.count_nonzero(region & reference().seen))


def _covered(surface: Surface) -> Mask:
    """By hair or spectacles. The nose is rough too, but only by its curves."""
    return np.asarray(hair(surface) & ~B)


def _ripple(offsets: Floats, seen: Mask) -> float:
    """The typical mixed fourth difference, which a smooth shape or a crease leaves at 0."""
    for _ in range(2):
        before, after = slice(None, -2 * RIPPLE), slice(2 * RIPPLE, None)
        offsets = (offsets[before] + offsets[after] - 2 * offsets[RIPPLE:-RIPPLE]).T
        seen = (seen[before] & seen[after] & seen[RIPPLE:-RIPPLE]).T
    return float(np.median(np.abs(offsets[seen]))) / 4 if seen.any() else 0.0
