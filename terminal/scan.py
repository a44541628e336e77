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
    """(rows, columns): distance along the optical axis, and 0 for none."""
    lens: Lens
    time: float = 0.0
    """Seconds on the camera's clock."""

    def __post_init__(self) -> None:
        """Kernels need finite C-order float32, and many cameras mark a hole with NaN."""
        import numpy as np

        depth = np.ascontiguousarray(self.depth, np.float32)
        if depth.ndim != 2:
            raise InputError(f"a frame's depth must be (rows, columns), not {depth.shape}")
        if not np.isfinite(depth).all():
            depth = np.nan_to_num(depth, posinf=0, neginf=0)
        object.__setattr__(self, "depth", depth)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points on a surface, in no order, in the axes of the file that they came from."""

    points: Floats
    """(count, 3). The face may look any way; the engine finds out which."""

    def __post_init__(self) -> None:
        import numpy as np

        points = np.ascontiguousarray(self.points, np.float32)
        if points.shape[1:] != (3,):
            raise InputError(f"a cloud's points must be (count, 3), not {points.shape}")
        if not np.isfinite(points).all():
            points = points[np.isfinite(points).all(axis=1)]
        object.__setattr__(self, "points", points)


@dataclass(frozen=True, eq=False)
class Scan:
    """One look at one person: a burst of frames, or a cloud."""

    name: str
    data: tuple[Frame, ...] | Cloud
