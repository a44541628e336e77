"""Finding faces in a depth image, and following one from frame to frame."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from terminal.engine.icp import FREE, align, tangent_planes
from terminal.engine.nose import crop, nose_candidates
from terminal.engine.outline import Outline
from terminal.engine.pose import Pose, turned
from terminal.engine.reference import reference
from terminal.engine.surface import X, Y
from terminal.scan import Doubles, Floats, Frame

CANDIDATES = 16
SPACING = 4.5  # mm between the points that a candidate is checked on
SEARCH_RADIUS = 82.0
SEARCH = (30.0, 24.0, 18.0, 15.0, 15.0, 15.0, 15.0, 15.0)  # ICP tolerances
FOLLOW = SEARCH[-5:]
HEAD = 130.0  # mm; two noses closer than this are one head's
LEAN = 22.0  # degrees of roll; a flat face does not pull ICP round from much further
BODY = 300.0  # mm; a doubtful face this near a better one is that person's hair or collar
SLIDE = 8.0  # mm
HELD = FREE + np.array([0, 0, 0, 1e5, 1e5, 0])  # free to turn, and to shift in depth alone
LEAST_SEEN = 0.55
LEAST_LIKENESS = 0.5  # below every face among the tuning scans, even in one noisy frame
PLAIN = 1.2  # a likeness that only a rightly placed face reaches


@dataclass(frozen=True, eq=False)
class Sighting:
    pose: Pose
    likeness: float


def find_faces(frame: Frame, rolls: tuple[float, ...] = (0.0,)) -> list[Sighting]:
    """Every face that is within about 40° of one of the `rolls`, nearest first."""
    found: list[Sighting] = []
    for nose in nose_candidates(frame, CANDIDATES):
        if any(face.likeness > PLAIN and _same_head(face, nose) for face in found):
            continue
        points = crop(frame, nose, SEARCH_RADIUS, SPACING)
        if len(points) < 100:
            continue
        for roll in rolls:
            found += _place(points, nose, roll)
    faces: list[Sighting] = []
    for face in sorted(found, key=lambda face: -face.likeness):
        reach = HEAD if face.likeness > PLAIN else BODY
        if all(np.linalg.norm(other.pose.shift - face.pose.shift) > reach for other in faces):
            faces.append(face)
    return sorted(faces, key=lambda face: face.pose.shift[2])


def follow(frame: Frame, pose: Pose) -> Sighting | None:
    """The face that was at this pose a moment ago, if it is still near there."""
    return _check(crop(frame, pose.shift, SEARCH_RADIUS, SPACING), pose, FOLLOW)


def _place(points: Floats, nose: Doubles, roll: float) -> list[Sighting]:
    """Tries one start after another, while the fit is promising but not yet plain."""
    found: list[Sighting] = []
    for axis, lean in ((nose, 0), (None, 0), (nose, LEAN), (nose, -LEAN)):
        if (lean and not found) or any(face.likeness > PLAIN for face in found):
            break
        facing = _looking_along(_thinnest_axis(points) if axis is None else axis)
        if face := _check(points, Pose(facing, nose) @ turned(roll=roll + lean), SEARCH):
            found.append(face)
    return found


def _check(points: Floats, start: Pose, tolerances: tuple[float, ...]) -> Sighting | None:
    face = _fit(points, start, tolerances, FREE)
    # A broad face with a low nose slides off the average one. Holding its nose stops that.
    slid = np.linalg.norm(face.pose.shift - start.shift) > SLIDE
    if slid and 0 < face.likeness < PLAIN:
        face = max(face, _fit(points, start, tolerances, HELD), key=lambda face: face.likeness)
    return face if face.likeness >= LEAST_LIKENESS else None


def _fit(points: Floats, start: Pose, tolerances: tuple[float, ...], stiff: Doubles) -> Sighting:
    placing = align(points, _target(), start.inverse(), tolerances, stiff).pose
    outline = Outline.of(placing.apply(points))
    return Sighting(placing.inverse(), outline.likeness() if outline.coverage() > LEAST_SEEN else 0)


@cache
def _target() -> Floats:
    """The average face between the hairline and the mouth."""
    weight = reference().seen & (Y > -62) & (Y < 30) & (np.abs(X) < 60)
    return tangent_planes(reference(), weight.astype(np.float32))


def _same_head(face: Sighting, nose: Doubles) -> bool:
    return bool(np.linalg.norm(face.pose.shift - nose) < HEAD)


def _thinnest_axis(points: Floats) -> Doubles:
    """Li and Da's PCA pose. Only this axis is steady enough to use, and the camera signs it."""
    axis = np.linalg.eigh(np.cov(points.T))[1][:, 0]
    return np.asarray(axis if axis[2] > 0 else -axis)


def _looking_along(axis: Doubles) -> Doubles:
    """The upright rotation whose z is this axis."""
    x, y, z = axis
    yaw, pitch = np.degrees([np.arctan2(-x, np.hypot(y, z)), np.arctan2(-y, z)])
    return turned(yaw, pitch).rotation
