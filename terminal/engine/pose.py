"""Rigid motions."""

from dataclasses import dataclass, field

import numpy as np

from terminal.scan import Doubles, Floats


@dataclass(frozen=True, eq=False)
class Pose:
    """Turns a point, then shifts it. A face's pose takes its own axes to the scan's."""

    rotation: Doubles = field(default_factory=lambda: np.eye(3))
    shift: Doubles = field(default_factory=lambda: np.zeros(3))

    def __matmul__(self, first: "Pose") -> "Pose":
        return Pose(self.rotation @ first.rotation, self.rotation @ first.shift + self.shift)

    def inverse(self) -> "Pose":
        return Pose(self.rotation.T.copy(), -self.rotation.T @ self.shift)

    def apply(self, points: Floats) -> Floats:
        """(count, 3) to (count, 3)."""
        return points @ self.rotation.T.astype(np.float32) + self.shift.astype(np.float32)

    def angles(self) -> tuple[float, float, float]:
        """Yaw, pitch and roll of a face: positive towards its own left, down, and to its right."""
        r = self.rotation
        yaw, roll = np.arctan2(r[2, 0], r[2, 2]), np.arctan2(r[0, 1], r[1, 1])
        pitch = np.arcsin(np.clip(r[2, 1], -1, 1))
        return float(np.degrees(yaw)), float(np.degrees(pitch)), float(np.degrees(roll))

    def turn(self) -> float:
        """The angle of the rotation about its own axis."""
        return float(np.degrees(np.arccos(np.clip((np.trace(self.rotation) - 1) / 2, -1, 1))))


def turned(yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> Pose:
    """The pose at the origin that has these angles."""
    radians = np.radians([yaw, pitch, roll])
    (cy, cp, cr), (sy, sp, sr) = np.cos(radians), np.sin(radians)
    about_y = np.array([[cy, 0, -sy], [0, 1, 0], [sy, 0, cy]])
    about_x = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
    about_z = np.array([[cr, sr, 0], [-sr, cr, 0], [0, 0, 1]])
    return Pose(about_z @ about_x @ about_y)
