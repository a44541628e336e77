"""The kiosk: frames in, one outcome a visit out. It has no thread, camera or screen of its own."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from terminal.engine.decision import Decision
from terminal.gallery.people import Consent
from terminal.gallery.recogniser import Recogniser, Result
from terminal.kiosk.access import Access
from terminal.kiosk.doorkeeper import Doorkeeper, fault
from terminal.kiosk.enrolment import Enrolment
from terminal.kiosk.explanation import Explanation
from terminal.kiosk.glimpses import Glimpse, Glimpses
from terminal.kiosk.placement import picture
from terminal.kiosk.policy import FACE_ALONE, Policy
from terminal.kiosk.tracking import Scene, Tracker
from terminal.kiosk.view import Guidance, Outcome, Phase, View
from terminal.kiosk.visit import Visit
from terminal.scan import FRAME_RATE, Frame

SHOWN = 3.0  # seconds that a decision stays on the screen
ABANDONED = 30.0  # seconds after which an enrolment's last page gives way to visitors


class Kiosk:
    def __init__(
        self,
        recogniser: Recogniser,
        clock: Callable[[], float] = time.time,
        *,
        rehearsal: bool = False,
        policy: Policy = FACE_ALONE,
    ) -> None:
        """`clock` gives Unix time. A rehearsal writes nothing and never pauses."""
        self.recogniser, self._clock, self._switched_on = recogniser, clock, clock()
        recogniser.now = lambda: policy.local(datetime.fromtimestamp(clock(), UTC))
        self._now = self._shown_until = 0.0
        self.doorkeeper = Doorkeeper(recogniser.gallery, self._pause_clock, rehearsal)
        self.access = Access(recogniser.gallery, policy, self._pause_clock)
        self.doorkeeper.rules.append(self.access.bar)
        self.enrolment: Enrolment | None = None
        self.explanation: Explanation | None = None
        self._tracker, self._glimpses = Tracker(), Glimpses(recogniser.model)
        self._scene: Scene | None = None
        self._visit: Visit | None = None
        self._stamp: float | None = None
        self._dark_since: float | None = None
        self._outcome: Outcome | None = None
        self._answered: Outcome | None = None
        """The latest outcome, until the doorway is next empty."""

    def see(self, frame: Frame) -> None:
        """Takes the next frame. Whatever goes wrong, the door stays shut and the kiosk goes on."""
        step = 0.0 if self._stamp is None else frame.time - self._stamp
        # Stamps start again when a camera does, or where recordings were joined.
        self._now, self._stamp = self._now + (step if step > 0 else 1 / FRAME_RATE), frame.time
        self._dark_since = None
        self._guarded(lambda: self._see(frame))

    def enter(self, line: str) -> None:
        """Takes a line from a card reader or keypad: a PIN if one is asked for, or else a card."""
        if line.strip() and not (self.enrolment or self.doorkeeper.pause_left):
            try:
                self._enter(line.strip())
            except Exception as error:
                self._conclude(Result(Decision.ERROR, fault("checking a card or PIN", error)))

    def end(self) -> None:
        """A recording is over, so whoever is there is judged on the frames so far."""
        self._guarded(self._end)
        self._scene = self._stamp = None
        self._tracker = Tracker()
        self._vacate()
        self._lapse(now=True)

    def lose_camera(self) -> None:
        """Called for as long as it is away. Cards and PINs still work meanwhile.

        Someone who was already answered is remembered, in case they are still there after.
        """
        now = self._clock()
        if self._dark_since is not None:
            self._now += max(now - self._dark_since, 0)  # with no frames to tell the time
        self._dark_since, self._tracker, self._scene, self._stamp = now, Tracker(), None, None
        if self.enrolment and not self.enrolment.over and self.enrolment.face:
            self.enrolment.refuse("the camera stopped")
        self._decide(Result(Decision.ERROR, "the camera stopped"))
        self._lapse()

    def start_enrolment(self, name: str, consent: Consent, *, force: bool = False) -> Enrolment:
        """`force` is as for `Recogniser.enrol`."""
        self._give_up()
        self._lapse(now=True)
        self._glimpses = Glimpses(self.recogniser.model)
        self.enrolment = Enrolment(self.recogniser, name, consent, force, self._now)
        return self.enrolment

    def cancel_enrolment(self) -> None:
        if self.enrolment and self.enrolment.face and not (self._scene and self._scene.empty):
            # They came to enrol and not to go in.
            self._visit = Visit(self.recogniser, self._now)
            self._visit.face, self._visit.decided = self.enrolment.face, True
        self.enrolment, self._shown_until = None, 0.0

    def forget(self) -> None:
        """Drops all that is held of the last decision."""
        self.explanation, self._outcome, self._shown_until = None, None, 0.0

    def view(self) -> View:
        scene, visit, pause = self._scene, self._visit, self.doorkeeper.pause_left
        seen = View()
        if scene:
            seen = View(placed=scene.advice is None, picture=picture(scene.frame, scene.face))
        if enrolment := self.enrolment:
            advice = enrolment.guidance(scene) if scene else None
            return replace(seen, phase=Phase.ENROLLING, guidance=advice, enrolment=enrolment.view())
        if self._now < self._shown_until and (visit is None or visit.decided):
            return replace(seen, phase=Phase.DECIDED, outcome=self._outcome, pause_left=pause)
        if pause:
            return replace(seen, phase=Phase.PAUSED, pause_left=pause)
        if self.access.prompt or scene is None:
            return replace(seen, prompt=self.access.prompt)
        if visit and visit.decided:
            return replace(seen, guidance=Guidance.STEP_AWAY if visit.face else scene.advice)
        guidance = Guidance.RELAX if visit and visit.doubtful else Guidance.STILL
        guidance = Guidance.UNCOVER if self._glimpses.trouble else guidance
        phase = Phase.LOOKING if visit or scene.face else Phase.IDLE
        return replace(seen, phase=phase, guidance=scene.advice or guidance)

    def _see(self, frame: Frame) -> None:
        scene = self._scene = self._tracker.see(frame, self._now)
        glimpse = self._glimpses.take(scene)
        if scene.empty:
            self._vacate()
        self._lapse()
        if self.enrolment is None:
            self._attend(scene, glimpse)
        elif not self.enrolment.over:
            self.enrolment.see(scene, glimpse, self._now)
        elif self._now - self.enrolment.active > ABANDONED:
            self.cancel_enrolment()

    def _enter(self, line: str) -> None:
        self._lapse()
        if self.access.repeats(line):
            return
        if self.access.wants_pin:
            self._conclude(self.access.take_pin(line))
            return
        if self.access.claim:
            self._give_up()  # or two cards in turn would give looks that never count as failures
        self._visit, self._answered, self._shown_until = None, None, 0.0
        self._conclude(self.access.take_card(line))

    def _lapse(self, now: bool = False) -> None:
        if self._visit is None or self._visit.decided:
            self._conclude(self.access.lapse(now=now))

    def _end(self) -> None:
        glimpse = self._glimpses.flush()
        if self.enrolment and not self.enrolment.over:
            self.enrolment.end("the recording ended too soon", complete=True)
        elif self._scene and not self.enrolment and not (self._visit and self._visit.decided):
            self._attend(self._scene, glimpse, last=True)

    def _attend(self, scene: Scene, glimpse: Glimpse | None, last: bool = False) -> None:
        if self.access.prompt:
            if glimpse and not (self._visit and self._visit.face):
                # Remembered unmatched, so that their face is not turned away once their PIN is in.
                self._visit = Visit(self.recogniser, self._now)
                self._visit.take(glimpse, self._now)
                self._visit.decided = True
            return
        if self._visit and glimpse and not self._visit.take(glimpse, self._now):
            self._give_up()
            self._visit = None
        if self._visit is None:
            if self.doorkeeper.pause_left or not (scene.waiting or (last and scene.occupied)):
                return
            self._visit = Visit(self.recogniser, self._now, self.access.claim)
            if glimpse:
                self._visit.take(glimpse, self._now)
        visit = self._visit
        if visit.decided:
            return
        if self._glimpses.trouble:
            visit.note(self._glimpses.trouble)
        if scene.crowded:
            visit.interrupt(self._now)
        last = last or self._now > visit.deadline
        present = glimpse or (last and scene.followed)
        result = visit.look(scene.advice, last=last) if present else None
        if result and result.recognised and not self._tracker.alone(scene.frame):
            visit.interrupt(self._now)
        elif result:
            self._decide(result)
        if last:
            self._give_up()

    def _give_up(self) -> None:
        if self._visit:
            self._decide(self._visit.give_up())

    def _vacate(self) -> None:
        self._give_up()
        self._visit = self._answered = None

    def _decide(self, result: Result) -> None:
        visit = self._visit
        if visit is None or visit.decided:
            return
        if not (self._answered and _adds_nothing(result, self._answered)):
            self._shown_until = 0.0
            self._conclude(self.access.take_face(result))
        visit.decided = True

    def _conclude(self, result: Result | None) -> None:
        if result is None:
            return
        visit = self._visit or Visit(self.recogniser, self._now)
        moment = datetime.fromtimestamp(self._clock(), UTC)
        seconds = self._now - visit.started + 2 / FRAME_RATE  # it takes two frames to see a stop
        outcome = self.doorkeeper.conclude(result, moment, seconds)
        self._outcome = self._answered = outcome
        self._shown_until = self._now + SHOWN
        self.explanation = Explanation(outcome, result.thresholds, result.candidates, visit.probe)

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as error:
            # It is reported once, though it may recur in every frame until the visitor goes.
            self._glimpses = Glimpses(self.recogniser.model)
            if self.enrolment and not self.enrolment.over:
                self.enrolment.refuse(fault("matching", error))
            elif not self.enrolment and not (self._visit and self._visit.decided):
                self._visit = self._visit or Visit(self.recogniser, self._now)
                self._decide(Result(Decision.ERROR, fault("matching", error)))

    def _pause_clock(self) -> float:
        """A recording at full speed serves its pause in its own time."""
        return max(self._clock(), self._switched_on + self._now)


def _adds_nothing(result: Result, before: Outcome) -> bool:
    """A smile or a turn can pass for a change of person. Only a match can confirm one."""
    if result.thresholds is None:
        return result.decision is not Decision.ERROR
    return any(
        before.recognised
        and best.person.key == before.recognised.key
        and best.score >= result.thresholds.reject
        for best in result.candidates[:1]
    )
