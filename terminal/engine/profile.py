"""The central profile: the curve that the symmetry plane cuts from a face."""

import numpy as np

from terminal.engine.surface import COLUMNS, Surface, Y
from terminal.scan import Floats, Mask

MIDDLE = slice(COLUMNS // 2 - 1, COLUMNS // 2 + 1)  # the columns on either side of x = 0


def central_profile(surface: Surface, region: Mask | None = None) -> Floats:
    """(count, 2): y and depth, from the forehead down, where the region was seen."""
    cells = surface.seen if region is None else surface.seen & region
    rows = cells[:, MIDDLE].all(axis=1)
    return np.column_stack([Y[rows, 0], surface.depth[rows, MIDDLE].mean(axis=1)])
