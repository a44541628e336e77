"""A decision as every command prints it, and the exit status that decisions add up to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import typer

from terminal.cli.output import BAD_INPUT, NOT_ACCEPTED, complain, show
from terminal.engine.decision import Decision

if TYPE_CHECKING:
    from terminal.gallery.recogniser import Result


@dataclass(frozen=True)
class Verdict:
    scan: str
    decision: Decision
    reason: str
    """For an error, the whole message, which names the file."""
    ms: float
    person: str | None = None
    score: float | None = None
    candidates: tuple[tuple[str, float], ...] | None = None
    """Names and scores, best first, if they were asked for."""

    @classmethod
    def of(cls, scan: str, result: "Result", ms: float) -> "Verdict":
        name = result.person.name if result.person else None
        return cls(scan, result.decision, result.reason, ms, name, result.score)

    @property
    def status(self) -> int:
        return {Decision.ACCEPT: 0, Decision.ERROR: BAD_INPUT}.get(self.decision, NOT_ACCEPTED)

    def fields(self) -> dict[str, object]:
        fields: dict[str, object] = {
            "scan": self.scan,
            "decision": self.decision,
            "person": self.person,
            "score": None if self.score is None else round(self.score, 3),
            "reason": self.reason,
            "ms": round(self.ms, 1),
        }
        if self.candidates is not None:
            fields["candidates"] = [
                {"person": name, "score": round(score, 3)} for name, score in self.candidates
            ]
        return fields

    def show(self, as_json: bool) -> None:
        if self.decision is Decision.ERROR:
            complain(self.reason)
            show(as_json, self.fields(), f"{self.scan}: error")
            return
        score = "" if self.score is None else f" (score {self.score:.1f})"
        outcome = f"{self.decision.replace('_', ' ')}: {self.person or self.reason}{score}"
        show(as_json, self.fields(), f"{self.scan}: {outcome}")
        for name, value in () if as_json else self.candidates or ():
            show(False, {}, f"  {value:6.1f}  {name}")


def conclude(verdicts: Iterable[Verdict], as_json: bool) -> typer.Exit:
    """Shows each verdict as it comes. Raise what is returned, to exit with the worst status."""
    status = 0
    for verdict in verdicts:
        verdict.show(as_json)
        status = max(status, verdict.status)
    return typer.Exit(status)
