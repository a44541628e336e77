"""The average face, which fixes the axes of every surface."""

from functools import cache
from pathlib import Path

import numpy as np

from terminal.engine.surface import CELL, Surface, X, Y
from terminal.scan import Floats

FILE = Path(__file__).with_name("reference.npz")


@cache
def reference() -> Surface:
    with np.load(FILE) as stored:
        return Surface(stored["depth"].astype(np.float32), stored["seen"].astype(np.float32))


def motions(side: int) -> Floats:
    """(squares, 6): how the average face's depth changes, over squares of so many cells a side,
    as it turns about x, y and z (a radian) and shifts along them (a millimetre)."""
    depth = np.where(reference().seen, reference().depth, np.nan)
    dy, dx = np.gradient(depth, CELL)
    normals = np.dstack([-dx, -dy, np.ones_like(dx)])
    changes = np.dstack([np.cross(np.dstack([X, Y, depth]), normals), normals])
    return np.column_stack([squares(np.nan_to_num(c), side) for c in changes.transpose(2, 0, 1)])


def squares(cells: Floats, side: int) -> Floats:
    """(squares,): the means of a grid's cells."""
    return np.asarray(cells.reshape(len(cells) // side, side, -1, side).mean(axis=(1, 3)).ravel())
