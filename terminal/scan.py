"""What capture hands to the engine.

Lengths are millimetres and angles are degrees, here and everywhere else. A camera's axes are
x right, y down and z forward. A face's axes are those of a camera that it looks straight at,
moved to the tip of its nose.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]
    Doubles = NDArray[np.float64]
    Mask = NDArray[np.bool_]
else:  # every command imports this module, and some must answer before numpy could load
    Floats = Doubles = Mask = Any

FRAME_RATE = 30.0  # frames a second, for frames without time stamps


class InputError(Exception):
    """Something that the user can mend. The message is one line: what, why, and the remedy."""


@dataclass(frozen=True)
class Lens:
    """Pinhole intrinsics, in pixels."""

    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True, eq=False)
class Frame:
    """One depth image."""

    depth: Floats
    """(rows, columns), C order: distance along the optical axis, finite, and 0 for none."""
    lens: Lens
    time: float = 0.0
    """Seconds on the camera's clock."""


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points on a surface, in no order, in the axes of the file that they came from."""

    points: Floats
    """(count, 3), finite. The face may look any way; the engine finds out which."""


@dataclass(frozen=True, eq=False)
class Scan:
    """One look at one person: a burst of frames, or a cloud."""

    name: str
    data: tuple[Frame, ...] | Cloud
