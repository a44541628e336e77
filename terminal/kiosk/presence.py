"""Whether anything stands at the door, from a few thousand pixels: all that an idle kiosk does."""

from dataclasses import dataclass

import numpy as np

from terminal.kiosk.placement import Distances
from terminal.scan import Doubles, Floats, Frame

SAMPLES = 40  # across one focal length, which puts them 12 mm apart at half a metre
HALF_WIDTH, HALF_HEIGHT = 300.0, 200.0  # of the space round the camera's axis that is watched
SLAB = 130.0  # mm behind its front that still count as one thing
SPECK, WALL = 6_000.0, 160_000.0  # mm²: half a face, and two thirds of the space watched
SHORTEST = 100.0  # mm; the edge of a desk is lower than this
CLEAR = 80.0  # mm in front of the furniture


@dataclass(frozen=True, eq=False)
class Presence:
    anything: bool
    """Something is within reach, if only furniture."""
    body: Doubles | None
    """(3,): the middle of the nearest thing that could be a head or be held up in place of one."""
    blind: bool
    """The camera sees next to nothing, so it cannot show that the visitor has gone."""


class Doorway:
    def __init__(self) -> None:
        self._latest = self._furniture = np.empty((0, 0), np.float32)

    def look(self, frame: Frame) -> Presence:
        lens, step = frame.lens, max(round(frame.lens.fx / SAMPLES), 1)
        sampled = frame.depth[::step, ::step]
        depth: Floats = np.where(sampled > 0, sampled, np.float32(np.inf))
        if depth.shape != self._furniture.shape:
            self._furniture = np.full_like(depth, np.inf)
        # What is seen behind a piece of furniture shows that it has been taken away.
        self._furniture[sampled > self._furniture + CLEAR] = np.inf
        self._latest = depth
        within = depth < Distances.of(lens).reach
        rows, columns = np.nonzero(within & (depth < self._furniture - CLEAR))
        z = depth[rows, columns].astype(np.float64)
        x, y = (columns * step - lens.cx) / lens.fx * z, (rows * step - lens.cy) / lens.fy * z
        points = np.column_stack([x, y, z])[(abs(x) < HALF_WIDTH) & (abs(y) < HALF_HEIGHT)]
        body = _nearest_body(points, step**2 / (lens.fx * lens.fy))
        blind = np.count_nonzero(sampled) < sampled.size / 10
        return Presence(bool(within.any()), body, bool(blind))

    def furnish(self) -> None:
        """Whatever was last in view is part of the room from now on."""
        self._furniture = self._latest


def _nearest_body(points: Doubles, solid_angle: float) -> Doubles | None:
    points = points[np.argsort(points[:, 2])]
    areas = solid_angle * points[:, 2] ** 2
    front = np.searchsorted(np.cumsum(areas), SPECK)
    if front == len(points):
        return None
    slab = points[:, 2] < points[front, 2] + SLAB
    if areas[slab].sum() > WALL or np.ptp(points[slab, 1]) < SHORTEST:
        return None
    middle: Doubles = points[slab].mean(axis=0)
    return middle if abs(middle[0]) < 0.7 * HALF_WIDTH else None
