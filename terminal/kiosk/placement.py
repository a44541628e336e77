"""Where a face should be for this camera, what to tell one that is not, and the picture of it."""

from dataclasses import dataclass

import numpy as np

from terminal.engine.pose import Pose
from terminal.kiosk.view import Guidance, Oval, Picture
from terminal.scan import Frame, Lens

OFF_CENTRE = 0.22  # of the distance; further out, part of a head leaves a D415's view
TURNED = 20.0  # degrees, beyond which the nose starts to hide a cheek
SIDE = 128  # pixels of the picture
SPAN = 340.0  # mm across the picture, at the best distance
HEAD_WIDTH, HEAD_HEIGHT, NOSE_DROP = 160.0, 220.0, 20.0  # the nose lies below a head's middle


@dataclass(frozen=True)
class Distances:
    """Of a nose from the camera."""

    nearest: float
    best: float
    furthest: float
    reach: float
    """Whoever is beyond this is not at the door."""

    @classmethod
    def of(cls, lens: Lens) -> "Distances":
        # A longer lens sees nothing close by: a D415, at 930 pixels, starts at 440 mm.
        nearest = max(300.0, 0.48 * lens.fx)
        return cls(nearest, nearest + 110, nearest + 330, max(1050.0, 0.9 * lens.fx))

    def advice(self, distance: float) -> Guidance | None:
        if distance > self.furthest:
            return Guidance.CLOSER
        return Guidance.FURTHER if distance < self.nearest else None


def advice(pose: Pose, lens: Lens) -> Guidance | None:
    """The most useful thing to tell a face at this pose, or None if it is well placed."""
    x, y, z = pose.shift
    if step := Distances.of(lens).advice(z):
        return step
    if abs(x) > OFF_CENTRE * z:
        return Guidance.RIGHT if x > 0 else Guidance.LEFT
    if abs(y) > OFF_CENTRE * z:
        return Guidance.UP if y > 0 else Guidance.DOWN
    yaw, pitch, _ = pose.angles()
    return Guidance.STRAIGHT if max(abs(yaw), abs(pitch)) > TURNED else None


def picture(frame: Frame, pose: Pose | None) -> Picture:
    lens, distances = frame.lens, Distances.of(frame.lens)
    field = SPAN / distances.best
    slopes = (np.arange(SIDE) + 0.5 - SIDE / 2) * field / SIDE
    rows = np.rint(lens.cy + lens.fy * slopes).astype(np.intp)
    columns = np.rint(lens.cx - lens.fx * slopes).astype(np.intp)
    depth = frame.depth.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
    depth[(rows < 0) | (rows >= frame.depth.shape[0])] = 0
    depth[:, (columns < 0) | (columns >= frame.depth.shape[1])] = 0
    depth[depth > distances.reach] = 0

    def head(x: float, y: float, z: float) -> Oval:
        side = field * z
        middle = 0.5 - x / side, 0.5 + (y - NOSE_DROP) / side
        return Oval(*middle, HEAD_WIDTH / side, HEAD_HEIGHT / side)

    guide = head(0, 0, distances.best)
    if pose is None:
        return Picture(depth, SPAN / SIDE, guide)
    x, y, z = pose.shift.tolist()
    return Picture(depth, field * z / SIDE, guide, head(x, y, z), z)
