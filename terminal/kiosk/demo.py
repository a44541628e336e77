"""The kiosk on simulated visitors and a gallery that lives in memory."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import StrEnum
from itertools import count, cycle

from terminal.capture.simulation import acts
from terminal.capture.simulation.camera import SimulatedCamera
from terminal.capture.simulation.scans import render_scan
from terminal.gallery.people import Consent
from terminal.gallery.recogniser import Recogniser
from terminal.kiosk.enrolment import Enrolment
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.runner import Runner
from terminal.kiosk.upkeep import Upkeep
from terminal.kiosk.visit import PATIENCE
from terminal.scan import Frame

FOUNDERS = 8  # enrolled before the tour starts; scores are cautious in a smaller gallery
FIRST_STRANGER = 1000  # a simulated person's number


class Visitor(StrEnum):
    NEWCOMER = "newcomer"
    MEMBER = "member"
    STRANGER = "stranger"
    PRINT = "print"


TOUR = (
    Visitor.MEMBER,
    Visitor.STRANGER,
    Visitor.NEWCOMER,
    Visitor.MEMBER,
    Visitor.PRINT,
    Visitor.MEMBER,
)


class Demo:
    """It is its own runner's source of frames."""

    name, live, pin = "simulated", False, "1234"

    def __init__(
        self,
        recogniser: Recogniser,
        *,
        watched: bool = True,
        narrate: Callable[[str], None] | None = None,
    ) -> None:
        """Unwatched, nobody walks or lingers, and it ends with the tour.

        `narrate` is told how each enrolment ends.
        """
        self._narrate = narrate or (lambda _: None)
        self._kiosk, self._watched = Kiosk(recogniser), watched
        self.runner = Runner(self._kiosk, self, Upkeep(self._kiosk), paced=watched)
        self.caption = "Starting"
        self.subject = ""
        """Who or what came last."""
        self._camera = SimulatedCamera(idle=self._script())
        self._coming, self._tour = deque(TOUR), cycle(TOUR)
        self._newcomers, self._strangers = count(), count(FIRST_STRANGER)
        self._members: deque[tuple[str, int]] = deque()
        self._staged: Enrolment | None = None
        if watched:
            self.runner.pin.set(self.pin)

    def send(self, visitor: Visitor | None = None) -> None:
        """Sends this visitor next, or with None, the next of the tour. Any thread may call it."""
        self.runner.post(lambda: self._send(visitor))

    def frames(self) -> Iterator[Frame]:
        self._enrol_founders()
        for frame in self._camera.frames():
            if self._awaited():
                self._camera.dismiss()  # unseen, or they would be the one to be enrolled
                continue
            yield frame
            if self._staged and (self._staged.over or self._staged is not self._kiosk.enrolment):
                self._camera.dismiss()

    def _send(self, visitor: Visitor | None) -> None:
        if visitor or not self._coming:
            self._coming.appendleft(visitor or next(self._tour))
        if self._staged is None:
            self._camera.dismiss()

    def _enrol_founders(self) -> None:
        camera = self._camera
        for _ in range(FOUNDERS):
            number = next(self._newcomers)
            scan = render_scan(camera.population, camera.sensor, camera.seed, number, 0, frames=6)
            self._kiosk.recogniser.enrol(_name(number), scan.scan, _consent())
            self._members.append((_name(number), number))
        self._narrate(f"{FOUNDERS} members enrolled from scans")

    def _awaited(self) -> bool:
        """Whether the operator has started an enrolment that nobody has come to yet."""
        enrolment = self._kiosk.enrolment
        return bool(enrolment and not enrolment.over and enrolment is not self._staged)

    def _script(self) -> Iterator[acts.Act]:
        while self._watched or self._coming:
            if self._awaited():
                yield from self._enrolling(next(self._newcomers))
            elif self._coming and self._kiosk.enrolment is None:
                yield from self._coming_up(self._coming.popleft())
            else:
                self.caption = "Nobody is at the door"
            yield acts.empty_room(0.4 if self._watched else 0.1)

    def _coming_up(self, visitor: Visitor) -> Iterator[acts.Act]:
        seconds = PATIENCE + 0.5 if self._watched else 1.0
        match visitor:
            case Visitor.NEWCOMER:
                number = next(self._newcomers)
                own = self._kiosk.start_enrolment(_name(number), _consent())
                yield from self._enrolling(number)
                if self._kiosk.enrolment is own:
                    self._kiosk.cancel_enrolment()
                return
            case Visitor.MEMBER:
                self.subject, number = self._members[0]
                self._members.rotate(-1)
                self.caption, act = f"{self.subject} walks up", acts.visit(number, seconds)
            case Visitor.STRANGER:
                self.subject, self.caption = "a stranger", "A stranger walks up"
                act = acts.visit(next(self._strangers), seconds)
            case Visitor.PRINT:
                self.subject, self.caption = "a print", "Someone holds up a print of a face"
                act = acts.decoy("bent_print", seconds)
        yield replace(act, walks=self._watched)

    def _enrolling(self, number: int) -> Iterator[acts.Act]:
        staged = self._staged = self._kiosk.enrolment
        self.caption = "A newcomer enrols"
        yield replace(acts.enrolment(number, math.inf), walks=self._watched)
        self._staged = None
        if staged and staged.enrolled:
            self._members.appendleft((staged.enrolled[0].name, number))
            self._narrate(f"{staged.enrolled[0].name}: enrolled at the camera")
        elif staged and staged.over:
            self._narrate(f"A newcomer was not enrolled: {staged.reason}")


def _name(number: int) -> str:
    return f"Member {number + 1}"


def _consent() -> Consent:
    return Consent("simulated", "the demo")
