"""Where hair grows and where flesh comes and goes, on any head."""

from dataclasses import dataclass

import numpy as np

from terminal.capture.simulation.fields import Reals, ramp
from terminal.scan import Floats, Mask


@dataclass(frozen=True, eq=False)
class Regions:
    """For each vertex: its height above the nose tip, and its share in each region, 0 to 1."""

    height: Reals
    nape: Reals
    beard: Reals
    brows: Reals
    cheeks: Reals


def find_regions(vertices: Floats, skin: Mask) -> Regions:
    """The regions of a head whose nose tip is at the origin."""
    x, y, z = vertices.T
    off_the_lips = ramp(np.hypot(x / 2.5, y + 39), 9, 13)
    brow_line = np.exp(-(((y - 56) / 5) ** 2))
    return Regions(
        height=y.copy(),
        nape=ramp(-z, 85, 105) * ramp(y, -40, 0),
        beard=skin * ramp(-y, 16, 30) * ramp(y, -125, -100) * off_the_lips,
        brows=skin * brow_line * ramp(abs(x), 10, 18) * ramp(-abs(x), -62, -52),
        cheeks=np.exp(-((abs(x) - 50) ** 2 + (y + 25) ** 2) / 1800),
    )
