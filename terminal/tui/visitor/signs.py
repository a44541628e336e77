"""What the screen tells a visitor in each state of the kiosk."""

import math
from dataclasses import dataclass, replace

from terminal.engine.decision import Decision
from terminal.kiosk.view import EnrolmentView, Guidance, Outcome, Phase, Prompt, Stage, View
from terminal.tui.drawing import shapes
from terminal.tui.drawing.inks import Hue


@dataclass(frozen=True)
class Sign:
    shape: shapes.Shape | None
    word: str
    hue: Hue
    line: str = ""
    detail: str = ""


PROMPTS = {
    Guidance.STEP_UP: (shapes.FACE, "HELLO"),
    Guidance.CLOSER: (shapes.GROW, "CLOSER"),
    Guidance.FURTHER: (shapes.SHRINK, "BACK"),
    Guidance.LEFT: (shapes.LEFT, "LEFT"),
    Guidance.RIGHT: (shapes.RIGHT, "RIGHT"),
    Guidance.UP: (shapes.UP, "UP"),
    Guidance.DOWN: (shapes.DOWN, "DOWN"),
    Guidance.STILL: (shapes.FACE, "STILL"),
    Guidance.RELAX: (shapes.FACE, "RELAX"),
    Guidance.UNCOVER: (shapes.FACE, "UNCOVER"),
    Guidance.ALONE: (shapes.WARNING, "ONLY 1"),
    Guidance.STEP_AWAY: (shapes.SHRINK, "MOVE ON"),
    Guidance.TURN_LEFT: (shapes.LEFT, "TURN"),
    Guidance.TURN_RIGHT: (shapes.RIGHT, "TURN"),
    Guidance.TURN_UP: (shapes.UP, "LIFT"),
    Guidance.TURN_DOWN: (shapes.DOWN, "LOWER"),
}
ASK = "Please ask the operator"
# The reasons that a visitor can act on, by their last words
TOLD = {
    "unknown card": ("Card not recognised", ASK),
    "wrong PIN": ("Wrong PIN", "Step away and try again"),
    "no PIN given": ("No PIN was typed", "Step away and try again"),
    "too many wrong PINs": ("Too many wrong PINs", ASK),
}
PIN_PROMPTS = (Prompt.PIN, Prompt.PIN_AGAIN)


def sign_for(view: View, starting: str = "") -> Sign:
    """`starting` says what is holding up the first frame."""
    if view.outcome:
        return _decided(view.outcome)
    if view.enrolment and (ended := _ended(view.enrolment)):
        return ended
    if view.prompt in PIN_PROMPTS:
        hue = Hue.AMBER if view.prompt is Prompt.PIN_AGAIN else Hue.BLUE
        return Sign(None, "PIN", hue, view.prompt)
    if not view.camera.ok:
        return Sign(shapes.WARNING, "FAULT", Hue.AMBER, "The camera is not working", ASK)
    if view.phase is Phase.PAUSED:
        word = f"WAIT {math.ceil(view.pause_left)}"
        return Sign(shapes.HOURGLASS, word, Hue.AMBER, "Too many failed tries")
    if view.picture is None:
        return Sign(shapes.HOURGLASS, "WAIT", Hue.BLUE, "Starting", starting)
    if view.prompt:
        return Sign(shapes.CARD, "CARD", Hue.BLUE, view.prompt)
    guidance = view.guidance or Guidance.STILL
    sign = Sign(*PROMPTS.get(guidance, (shapes.FACE, "LOOK")), Hue.BLUE, guidance)
    if view.enrolment:
        doing = "Test match for" if view.enrolment.stage is Stage.TESTING else "Enrolling"
        return replace(sign, detail=f"{doing} {view.enrolment.name}")
    return sign


class Greeting:
    """A welcome stays up for a while, and the next person may step up before it has gone."""

    def __init__(self) -> None:
        self._outcome: Outcome | None = None
        self._left = self._replaced = False

    def overheard(self, view: View) -> bool:
        """Whether the name in this view would be shown to someone else."""
        if view.outcome is not self._outcome:
            self._outcome, self._left, self._replaced = view.outcome, False, False
        present = bool(view.picture and view.picture.face)
        self._left |= not present
        self._replaced |= self._left and present
        return self._replaced and bool(view.outcome and view.outcome.person)


def _decided(outcome: Outcome) -> Sign:
    """The outcome's own reason stays off the screen: it can tell a stranger how near they came."""
    if outcome.person:
        return Sign(shapes.TICK, "WELCOME", Hue.GREEN, outcome.person.name)
    if outcome.decision is Decision.ERROR:
        return Sign(shapes.WARNING, "FAULT", Hue.AMBER, "Something went wrong", ASK)
    refusal = Sign(shapes.CROSS, "NO ENTRY", Hue.RED, "Not recognised", "Step away and try again")
    if outcome.decision is Decision.NO_FACE:
        return replace(refusal, line="No face was seen")
    if told := TOLD.get(outcome.reason.rpartition(": ")[2]):
        return replace(refusal, line=told[0], detail=told[1])
    if outcome.recognised:
        return replace(refusal, line="You may not enter now", detail=ASK)
    return refusal


def _ended(enrolment: EnrolmentView) -> Sign | None:
    if enrolment.stage is Stage.ENROLLED:
        return Sign(shapes.TICK, "DONE", Hue.GREEN, enrolment.name, "Enrolled and tested")
    if enrolment.stage is Stage.REFUSED:
        return Sign(shapes.CROSS, "SORRY", Hue.RED, "Not enrolled", "Nothing was stored")
    return None
