"""One person's turn at the door: a limited number of looks, and one result."""

import math
from dataclasses import dataclass, replace

from terminal.engine.decision import Decision
from terminal.engine.registration import NoFaceError
from terminal.engine.surface import Surface
from terminal.gallery.people import Person
from terminal.gallery.recogniser import Recogniser, Result
from terminal.kiosk.continuity import Continuity
from terminal.kiosk.glimpses import Evidence, Glimpse
from terminal.kiosk.view import Guidance


@dataclass(frozen=True)
class Look:
    frames: int
    """Fused since the look before."""
    share: float
    """Of the level's false accepts, which this look may spend."""
    hopeless: float
    """A score this far under the lower threshold is not worth another look."""


# The shares add up to 1, so the level holds for the visit even if a stranger makes each look a
# fresh try. A clear case needs little, and scores gain next to nothing after a dozen frames, so
# most goes to the look that comes then. Those after it are for a face that has since relaxed.
MAIN = Look(6, 0.7, 3.0)
LOOKS = (Look(3, 0.02, math.inf), Look(3, 0.04, 5.0), MAIN, *[Look(24, 0.08, 2.0)] * 3)
PATIENCE = 3.0  # seconds
ANOTHER = 4.0  # of doubt, which 99 in 100 changes of person raise in one glimpse
# Log odds that a face must show, after a break in its track, to be the one already answered.
# A look-alike would otherwise wait unheard, whereas matching a member again does no harm.
RETURNED = 8.0
NO_FACE = Result(Decision.NO_FACE, "no face found")
CROWDED = Result(Decision.REJECT, "more than one face is in view")
LEFT = Result(Decision.REJECT, "left before being recognised")


class Visit:
    def __init__(self, recogniser: Recogniser, now: float, claim: Person | None = None) -> None:
        """A claim, made with a card, makes the match 1:1."""
        self._recogniser, self._claim = recogniser, claim
        self.started, self.deadline = now, now + PATIENCE
        self.decided = False
        self.face: Continuity | None = None
        """Who the visitor is, enrolled or not."""
        self.probe: Surface | None = None
        """What the latest look saw."""
        self._evidence: Evidence | None = None
        self._frames = 0
        self._looks: tuple[Look, ...] = LOOKS
        self._so_far = NO_FACE

    def take(self, glimpse: Glimpse, now: float) -> bool:
        """False if it shows someone else. On a lesser doubt, the evidence starts afresh."""
        bar = RETURNED if self.decided and not glimpse.unbroken else 0.0
        if self.face is None:
            if self.decided:
                return False
            self.deadline, self._so_far = now + PATIENCE, LEFT
        elif not self.face.holds(glimpse.code, bar):
            self._evidence = None
            if glimpse.unbroken and self.face.doubts == 1:
                return True  # it may be a glitch, or hold frames of two people
            if self.face.doubt > ANOTHER:
                return False
        if self.decided:
            return True
        if self._evidence and glimpse.unbroken:
            self._evidence.add(glimpse)
        else:
            self._evidence, self._frames = Evidence(glimpse), 0
            self.face = Continuity(glimpse.code, self._recogniser.model)
        self._frames += len(glimpse.samples)
        return True

    @property
    def doubtful(self) -> bool:
        """The main look has not settled it."""
        return MAIN not in self._looks

    def look(self, advice: Guidance | None, *, last: bool = False) -> Result | None:
        """The result, if a look is due and settles it. Someone badly placed is given time."""
        evidence, count = self._evidence, len(self._looks) if last else int(self._due(advice))
        if evidence is None or not count:
            return None
        spent, self._looks, self._frames = self._looks[:count], self._looks[count:], 0
        if self.doubtful:
            self._evidence = None  # these frames have said all that they can
        try:
            self.probe = evidence.surface()
        except NoFaceError as error:
            self._so_far = Result(Decision.NO_FACE, str(error))
            return None
        result = self._match(self.probe, 1 / sum(look.share for look in spent))
        if result.recognised and not evidence.holds_one_face(self._recogniser.model):
            self._evidence = None
            self._so_far = Result(Decision.REJECT, "the face changed during the visit")
            return None
        self._so_far = result
        settled = result.recognised or (advice is None and _hopeless(result, spent[-1]))
        return result if settled else None

    def interrupt(self, now: float) -> None:
        """Time spent waiting for company to go is not the visitor's."""
        self.deadline, self._so_far, self._evidence = now + PATIENCE, CROWDED, None

    def note(self, trouble: str) -> None:
        """Why a face could not be used, in case nothing better comes."""
        if self._so_far.decision is Decision.NO_FACE:
            self._so_far = Result(Decision.NO_FACE, trouble)

    def give_up(self) -> Result:
        """The result of a visit that ends unsettled, which is never an acceptance."""
        result = self._so_far
        if result.recognised:
            return LEFT
        unsure = result.decision is Decision.UNSURE
        return replace(result, decision=Decision.REJECT) if unsure else result

    def _due(self, advice: Guidance | None) -> bool:
        if not self._looks or (self._looks[0] is MAIN and advice is Guidance.CLOSER):
            return False
        return self._frames >= self._looks[0].frames

    def _match(self, probe: Surface, looks: float) -> Result:
        if self._claim:
            return self._recogniser.verify(self._claim, probe, looks=looks)
        return self._recogniser.identify(probe, top=3, looks=looks)


def _hopeless(result: Result, look: Look) -> bool:
    if result.decision is not Decision.REJECT:
        return False
    if result.score is None or result.thresholds is None:
        return True
    return result.thresholds.reject - result.score >= look.hopeless
