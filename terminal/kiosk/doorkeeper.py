"""What becomes of a visit's result: the rules, the log, the lockout and the listeners."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from terminal.engine.decision import Decision
from terminal.gallery.gallery import Gallery
from terminal.gallery.people import Person
from terminal.gallery.recogniser import Result
from terminal.kiosk.lockout import FAILURES, PAUSE, Lockout
from terminal.kiosk.view import Outcome
from terminal.scan import InputError

Rule = Callable[[Person, datetime], str | None]
"""Why this recognised person may not enter at this moment, naming nobody, or None if they may."""
Listener = Callable[[Outcome], None]
"""Called on the kiosk's thread, so it must hand anything slow to another."""

log = logging.getLogger(__name__)


class Doorkeeper:
    def __init__(self, gallery: Gallery, clock: Callable[[], float], rehearsal: bool) -> None:
        """A rehearsal writes nothing and never pauses."""
        self._gallery = gallery
        self._lockout = None if rehearsal else Lockout(gallery.state, "lockout", clock)
        self.rules: list[Rule] = []
        self.listeners: list[Listener] = []

    @property
    def pause_left(self) -> float:
        return self._lockout.left() if self._lockout else 0.0

    def conclude(self, result: Result, time: datetime, seconds: float) -> Outcome:
        """Never raises. Nobody is let in unless every rule agrees and the log holds it."""
        outcome = Outcome(
            result.decision, result.reason, time, result.recognised, result.score, seconds
        )
        try:
            outcome = self._ruled(outcome)
        except Exception as error:
            outcome = replace(outcome, decision=Decision.ERROR, reason=fault("a rule", error))
        try:
            self._record(outcome)
        except Exception as error:
            outcome = replace(outcome, decision=Decision.ERROR, reason=fault("the log", error))
        for listener in self.listeners:
            try:
                listener(outcome)
            except Exception as error:
                fault("an output", error)
        return outcome

    def _ruled(self, outcome: Outcome) -> Outcome:
        for rule in self.rules:
            if outcome.person and (bar := rule(outcome.person, outcome.time)):
                return replace(outcome, decision=Decision.REJECT, reason=f"not allowed: {bar}")
        return outcome

    def _record(self, outcome: Outcome) -> None:
        if self._lockout is None:
            return
        events = self._gallery.events
        person = outcome.recognised.key if outcome.recognised else None
        with self._gallery.transaction():
            events.record(outcome.decision, person, outcome.reason, outcome.score, outcome.time)
            if outcome.decision is Decision.ACCEPT:
                self._lockout.clear()
            elif outcome.decision is not Decision.ERROR and self._lockout.fail():
                reason = f"paused for {PAUSE:g} s after {FAILURES} failed visits in a row"
                events.record("lockout", reason=reason, time=outcome.time)


def fault(what: str, error: Exception) -> str:
    """Reports an error on stderr, and returns a reason that is fit for the log and for visitors."""
    log.error("%s failed: %s", what, error, exc_info=not isinstance(error, InputError))
    return f"{what} failed"
