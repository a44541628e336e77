"""All that a screen or an output learns from the kiosk, as values that never change."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from terminal.engine.decision import Decision
from terminal.gallery.people import Person
from terminal.scan import Floats


class Phase(StrEnum):
    IDLE = "idle"
    LOOKING = "looking"
    DECIDED = "decided"
    PAUSED = "paused"
    ENROLLING = "enrolling"


class Guidance(StrEnum):
    """What to tell the visitor. Left and right are their own, and so the mirrored picture's."""

    STEP_UP = "Step up and look at the camera"
    CLOSER = "Come closer"
    FURTHER = "Move further back"
    LEFT = "Move left"
    RIGHT = "Move right"
    UP = "Move up"
    DOWN = "Move down"
    STRAIGHT = "Look straight at the camera"
    STILL = "Hold still"
    RELAX = "Relax your face"
    UNCOVER = "Uncover your face"
    ALONE = "One at a time, please"
    STEP_AWAY = "Step away before trying again"
    TURN_LEFT = "Turn your head a little to the left"
    TURN_RIGHT = "Turn your head a little to the right"
    TURN_UP = "Lift your chin a little"
    TURN_DOWN = "Lower your chin a little"


class Prompt(StrEnum):
    """What the visitor must present or type before anything else happens."""

    CARD = "Present your card"
    PIN = "Type your PIN, then Enter"
    PIN_AGAIN = "Wrong PIN. Try again"


class Turn(StrEnum):
    """The views that an enrolment asks for, in order."""

    FRONT = "front"
    LEFT = "left"
    UP = "up"
    RIGHT = "right"
    DOWN = "down"


class Stage(StrEnum):
    CAPTURING = "capturing"
    TESTING = "testing"
    ENROLLED = "enrolled"
    REFUSED = "refused"


@dataclass(frozen=True)
class Outcome:
    """The one event of a visit."""

    decision: Decision
    """Never `unsure`: a visit that ends undecided is a rejection."""
    reason: str
    """Names nobody."""
    time: datetime
    recognised: Person | None = None
    """Whose face it is, even if they may not enter. Not for visitors' eyes."""
    score: float | None = None
    """Not for visitors' eyes."""
    seconds: float = 0.0
    """Camera time from the visitor's stopping to the decision."""

    @property
    def person(self) -> Person | None:
        """Who is accepted."""
        return self.recognised if self.decision is Decision.ACCEPT else None


@dataclass(frozen=True)
class Oval:
    """A head in the picture, in shares of the picture's side from its top left corner."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Picture:
    """The middle of the camera's view as a mirror shows it, with all beyond reach left out."""

    depth: Floats
    """(side, side): mm, and 0 for nothing."""
    pitch: float
    """mm from one pixel to the next at the visitor's distance, for shading."""
    guide: Oval
    """Where a head should be."""
    face: Oval | None = None
    """Where the head is. It may lie outside the picture."""
    distance: float | None = None
    """To the nose."""


@dataclass(frozen=True)
class EnrolmentView:
    name: str
    stage: Stage
    progress: float
    """From 0 to 1."""
    done: frozenset[Turn]
    wanted: Turn | None
    reason: str = ""
    """Why it was refused. It may name another member, so it is for the operator."""
    confused: bool = False
    """It was refused only for having another's face or name, which the operator may override."""


@dataclass(frozen=True)
class StatusItem:
    """One entry of the status line."""

    label: str
    text: str
    ok: bool = True


@dataclass(frozen=True, eq=False)
class View:
    phase: Phase = Phase.IDLE
    guidance: Guidance | None = None
    placed: bool = False
    """The face is where it should be."""
    picture: Picture | None = None
    outcome: Outcome | None = None
    """Set in the phase `decided`."""
    enrolment: EnrolmentView | None = None
    """Set in the phase `enrolling`, which lasts until the enrolment is cancelled or dismissed."""
    pause_left: float = 0.0
    prompt: Prompt | None = None
    """Takes the place of guidance."""
    camera: StatusItem = StatusItem("camera", "starting")
    frame_rate: float = 0.0
    people: int = 0
    status: tuple[StatusItem, ...] = ()
    """From outputs, the fleet and the kiosk's own upkeep."""
