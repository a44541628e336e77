"""Enrolling at the camera: a few small turns, a test match, and only then a write."""

import numpy as np

from terminal.engine.code import encode
from terminal.engine.matching import Roster
from terminal.engine.methods import matcher_for
from terminal.engine.outline import Outline
from terminal.engine.registration import NoFaceError
from terminal.engine.summary import summarise
from terminal.engine.surface import Surface
from terminal.gallery.people import Consent, Person
from terminal.gallery.recogniser import Recogniser, RefusedError
from terminal.kiosk.continuity import Continuity
from terminal.kiosk.glimpses import Evidence, Glimpse
from terminal.kiosk.tracking import Scene
from terminal.kiosk.view import EnrolmentView, Guidance, Stage, Turn
from terminal.kiosk.visit import MAIN
from terminal.scan import InputError

# The yaw and pitch of each turn, and how to ask for it
TURNS = {
    Turn.LEFT: ((1, 0), Guidance.TURN_LEFT),
    Turn.UP: ((0, -1), Guidance.TURN_UP),
    Turn.RIGHT: ((-1, 0), Guidance.TURN_RIGHT),
    Turn.DOWN: ((0, 1), Guidance.TURN_DOWN),
}
SMALL_TURN = 7.0  # degrees from the first view: clear of sway, and easy for a stiff neck
LARGE_TURN = 30.0  # degrees from the camera, beyond which too little of the face is seen well
FRONT_FRAMES, TURN_FRAMES = 18, 9
LEAST_FRAMES, TEST_FRAMES = 12, (6, 12, 24)
REPLACED = 60.0  # of doubt: two glimpses of a typical stranger, or a second of an awkward turn
LEAST_BARE = 0.8  # a template serves for years, so it must show more than a probe need
# Seconds: for someone who cannot be placed well, for all the turns, and for any usable frame
FRONT_PATIENCE, TURNS_PATIENCE, PATIENCE = 4.0, 12.0, 15.0


class Enrolment:
    def __init__(
        self, recogniser: Recogniser, name: str, consent: Consent, force: bool, now: float
    ) -> None:
        self._recogniser, self._name, self._consent, self._force = recogniser, name, consent, force
        self.stage, self.reason, self._confused = Stage.CAPTURING, "", False
        self.enrolled: tuple[Person, bool] | None = None
        """As `Recogniser.enrol` returns."""
        self.face: Continuity | None = None
        self.active = self._began = now
        """When it last made progress."""
        self._template: Evidence | None = None
        self._probe: Evidence | None = None
        self._spare: Glimpse | None = None
        self._frames = dict.fromkeys(Turn, 0)
        self._front, self._tests = np.zeros(2), 0

    @property
    def over(self) -> bool:
        return self.stage in (Stage.ENROLLED, Stage.REFUSED)

    def see(self, scene: Scene, glimpse: Glimpse | None, now: float) -> None:
        if self.face and scene.empty:
            # Carrying on would give this name to whoever came next.
            self.end("the person left before the end")
        elif glimpse and self._usable(glimpse):
            if self.face is None:
                self.face, self._began = Continuity(glimpse.code, self._recogniser.model), now
            self.active = now
            if self.stage is Stage.CAPTURING:
                self._capture(glimpse, scene.advice is None, now - self._began)
            else:
                self._test(glimpse)
        elif now - self.active > PATIENCE:
            self.refuse(f"no usable face was seen for {PATIENCE:g} s ({scene.advice or 'hidden'})")

    def end(self, reason: str, *, complete: bool = False) -> None:
        """No more frames will come. `complete` makes do with those that have."""
        if complete and self._template and (probe := self._probe or self._spare):
            self._finish(probe if isinstance(probe, Evidence) else Evidence(probe), last=True)
        else:
            self.refuse(reason)

    def refuse(self, reason: str) -> None:
        self.stage, self.reason = Stage.REFUSED, reason
        self._template = self._probe = self._spare = None

    def guidance(self, scene: Scene) -> Guidance | None:
        wanted = self._wanted()
        if self.over:
            return None
        if wanted in TURNS and scene.face and not scene.crowded:
            return TURNS[wanted][1]
        return scene.advice or Guidance.STRAIGHT

    def view(self) -> EnrolmentView:
        shares = {turn: min(frames / _needed(turn), 1) for turn, frames in self._frames.items()}
        done = frozenset(turn for turn, share in shares.items() if share == 1)
        captured = max(
            sum(shares.values()) / len(Turn), (self.active - self._began) / TURNS_PATIENCE
        )
        progress = 1.0 if self.stage is Stage.ENROLLED else 0.9 * min(captured, 1)
        return EnrolmentView(
            self._name, self.stage, progress, done, self._wanted(), self.reason, self._confused
        )

    def _wanted(self) -> Turn | None:
        lacking = (turn for turn in Turn if self._frames[turn] < _needed(turn))
        return next(lacking, None) if self.stage is Stage.CAPTURING else None

    def _usable(self, glimpse: Glimpse) -> bool:
        if max(map(abs, glimpse.pose.angles()[:2])) > LARGE_TURN:
            return False
        if self.face is None or self.face.holds(glimpse.code):
            return True
        if self.face.doubt > REPLACED:
            self.refuse("someone else took the person's place")
        return False

    def _capture(self, glimpse: Glimpse, placed: bool, elapsed: float) -> None:
        # A glimpse is fused one turn late, so there is always one to test with that is not in it.
        if self._spare and self._template:
            self._template.add(self._spare)
        elif self._spare:
            self._template = Evidence(self._spare)
        self._spare = glimpse
        angles, count = np.array(glimpse.pose.angles()[:2]), len(glimpse.samples)
        if self._wanted() is not Turn.FRONT:
            for turn, (direction, _) in TURNS.items():
                self._frames[turn] += count * bool((angles - self._front) @ direction > SMALL_TURN)
        elif placed or elapsed > FRONT_PATIENCE:
            self._frames[Turn.FRONT] += count
            self._front += (angles - self._front) * count / self._frames[Turn.FRONT]
        # The turns improve a template. Someone who cannot make them may still pass the test.
        if self._wanted() is None or elapsed > TURNS_PATIENCE:
            self.stage = Stage.TESTING

    def _test(self, glimpse: Glimpse) -> None:
        if self._probe:
            self._probe.add(glimpse)
        else:
            self._probe = Evidence(glimpse)
        if self._probe.frames >= TEST_FRAMES[self._tests]:
            self._tests += 1
            self._finish(self._probe, last=self._tests == len(TEST_FRAMES))

    def _finish(self, probe: Evidence, last: bool) -> None:
        try:
            template = self._vetted()
            if self._matches(probe.surface(), template):
                self.enrolled = self._recogniser.enrol(
                    self._name, template, self._consent, force=self._force
                )
                self.stage = Stage.ENROLLED
            elif last:
                self.refuse("the test match failed; come closer and keep a relaxed face")
        except (NoFaceError, RefusedError, InputError) as error:
            self._confused = isinstance(error, RefusedError)
            self.refuse(str(error))

    def _vetted(self) -> Surface:
        if self._template is None or self._template.frames < LEAST_FRAMES:
            raise NoFaceError("too few frames showed the face well")
        surface = self._template.surface()
        if Outline.of(surface.points()).bare() < LEAST_BARE:
            raise NoFaceError("part of the face is covered or out of view")
        return surface

    def _matches(self, probe: Surface, template: Surface) -> bool:
        """Whether fresh frames would open the door, were this template in the gallery."""
        recogniser, model = self._recogniser, self._recogniser.model
        code, (roster, _) = encode(template, model), recogniser.matcher()
        row = len(roster)
        joined = Roster(
            np.append(roster.people, -1),
            np.vstack([roster.summaries, summarise(code, model)]),
            lambda each: template if each == row else roster.surface(each),
            lambda each: code.detail() if each == row else roster.detail(each),
        )
        limits = recogniser.thresholds(len(joined), looks=1 / MAIN.share)
        matcher = matcher_for(recogniser.method, model, joined)
        return matcher.compare(matcher.describe(probe), row, limits) >= limits.accept


def _needed(turn: Turn) -> int:
    return FRONT_FRAMES if turn is Turn.FRONT else TURN_FRAMES
