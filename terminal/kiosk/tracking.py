"""Who is in front of the camera, from frame to frame."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from terminal.engine.finder import HEAD, find_faces, follow
from terminal.engine.pose import Pose
from terminal.engine.registration import BYSTANDER
from terminal.kiosk.placement import Distances, advice
from terminal.kiosk.presence import Doorway
from terminal.kiosk.view import Guidance
from terminal.scan import Doubles, Frame

WALKING = 350.0  # mm a second; people sway at under 100 and stroll at 800
JERK = 8.0  # degrees between two frames: faster than a head turns to look at something
LINGER = 250.0  # mm beyond reach that a face is still followed, so that the edge cannot flicker
EAGER = 6  # frames in which every one is searched, after something arrives or a face is lost
# Otherwise, frames from one search to the next
SEARCH_BODY, SEARCH_COMPANY, SEARCH_FURNITURE = 3, 10, 15
STEADY_FRAMES = 4  # a body's middle is too rough to give a speed over fewer
BLINK = 0.3  # seconds of blank frames that are a fault of the camera and not a departure
FURNITURE = 10.0  # seconds after which a faceless thing that keeps still is part of the room


@dataclass(frozen=True, eq=False)
class Scene:
    frame: Frame
    face: Pose | None = None
    followed: bool = False
    """The face has moved smoothly and slowly from where it was in the last frame."""
    moving: bool = False
    crowded: bool = False
    body: Doubles | None = None
    """(3,): the middle of the nearest thing that is about the size of a head."""
    waiting: bool = False
    """Whoever or whatever it is has stopped at the door, and is not just passing."""
    empty: bool = False
    """For certain."""

    @property
    def occupied(self) -> bool:
        return self.face is not None or self.body is not None

    @property
    def advice(self) -> Guidance | None:
        """None for a lone face that is well placed and still."""
        if self.crowded:
            return Guidance.ALONE
        if self.face:
            return advice(self.face, self.frame.lens) or (Guidance.STILL if self.moving else None)
        if self.body is None:
            return Guidance.STEP_UP
        faceless = Guidance.UNCOVER if self.waiting else Guidance.STILL
        return Distances.of(self.frame.lens).advice(self.body[2]) or faceless


class Tracker:
    def __init__(self) -> None:
        self._doorway = Doorway()
        self._face: Pose | None = None
        self._crowded = False
        self._bodies: deque[tuple[float, Doubles]] = deque(maxlen=STEADY_FRAMES)
        self._count = self._faceless = 0
        self._last = self._restless = 0.0
        self._occupied = -np.inf

    def see(self, frame: Frame, now: float) -> Scene:
        presence, before = self._doorway.look(frame), self._face
        self._count += 1
        self._face = self._follow(frame, before) if before else None
        self._faceless = self._faceless + 1 if presence.body is not None and not self._face else 0
        if self._search_is_due(presence.anything, lost=bool(before and not self._face)):
            self._search(frame)
        face, steady = self._face, self._steady(presence.body, now)
        moving = bool(face and before and _moved(before, face, now - self._last))
        followed = bool(face and before) and not moving
        if face or not steady:
            self._restless = now
        elif now - self._restless > FURNITURE:
            self._doorway.furnish()
        if occupied := bool(face) or presence.body is not None:
            self._occupied = now
        self._last = now
        empty = not occupied and (not presence.blind or now - self._occupied > BLINK)
        crowded, waiting = bool(face) and self._crowded, followed if face else steady
        return Scene(frame, face, followed, moving, crowded, presence.body, waiting, empty)

    def alone(self, frame: Frame) -> bool:
        """Looks for company now, in the frame that was last seen."""
        before = self._face
        self._search(frame)
        return self._face is before and not self._crowded

    def _search_is_due(self, anything: bool, lost: bool) -> bool:
        if self._face:
            return self._count % SEARCH_COMPANY == 0
        if self._faceless:
            return self._faceless <= EAGER or self._count % SEARCH_BODY == 0
        return anything and (lost or self._count % SEARCH_FURNITURE == 1)

    def _follow(self, frame: Frame, pose: Pose) -> Pose | None:
        seen = follow(frame, pose)
        near = seen and seen.pose.shift[2] < Distances.of(frame.lens).reach + LINGER
        return seen.pose if seen and near else None

    def _search(self, frame: Frame) -> None:
        found = find_faces(frame)
        # A fold of cloth or a raised hand can pass for a poor face beside a real one.
        plausible = 0.6 * max((face.likeness for face in found), default=0)
        reach, followed = Distances.of(frame.lens).reach, self._face
        faces = [f.pose for f in found if f.likeness > plausible and f.pose.shift[2] < reach]
        if followed:
            faces = [f for f in faces if np.linalg.norm(f.shift - followed.shift) > HEAD]
            faces = sorted([followed, *faces], key=lambda face: face.shift[2])
        self._crowded = len(faces) > 1 and faces[1].shift[2] < faces[0].shift[2] + BYSTANDER
        if faces and not (followed and self._crowded):
            self._face = faces[0]

    def _steady(self, body: Doubles | None, now: float) -> bool:
        if body is None:
            self._bodies.clear()
            return False
        self._bodies.append((now, body))
        then, before = self._bodies[0]
        slow = np.linalg.norm(body - before) < WALKING * (now - then)
        return len(self._bodies) == STEADY_FRAMES and bool(slow)


def _moved(before: Pose, after: Pose, seconds: float) -> bool:
    # The bounds keep the tracker's own jitter, and a gap in the frames, from passing as speed.
    allowed = WALKING * min(max(seconds, 1 / 45), 0.2)
    far = np.linalg.norm(after.shift - before.shift) > allowed
    return bool(far) or (before.inverse() @ after).turn() > JERK
