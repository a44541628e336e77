"""Enrolling and recognising: the engine, joined to a gallery."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from terminal.engine.cascade import Probe
from terminal.engine.choices import Level, Method
from terminal.engine.code import Code, encode
from terminal.engine.decision import Decision, Thresholds, decide, thresholds_for
from terminal.engine.matching import Matcher, Roster, rank
from terminal.engine.methods import matcher_for
from terminal.engine.model import load_model
from terminal.engine.registration import NoFaceError, register
from terminal.engine.surface import Surface
from terminal.gallery.gallery import Gallery
from terminal.gallery.people import Consent, Person
from terminal.gallery.roster import LiveRoster, Progress, RemovedError, derived_from
from terminal.scan import Scan

# In a gallery this small scores run low, and would miss a second enrolment of one face. In a larger
# one, the same leniency would refuse chance look-alikes.
FEW = 50


class RefusedError(Exception):
    """A face was not enrolled. The message gives the reason, and may name another member."""


@dataclass(frozen=True, eq=False)
class Candidate:
    person: Person
    score: float
    template: Surface
    """The one of theirs that matched best."""


@dataclass(frozen=True, eq=False)
class Result:
    decision: Decision
    reason: str
    """Names nobody."""
    candidates: tuple[Candidate, ...] = ()
    """Best first, each person once."""
    thresholds: Thresholds | None = None
    recognised: Person | None = None
    """Whose face it is, even if they may not enter."""

    @property
    def person(self) -> Person | None:
        """Who is accepted."""
        return self.recognised if self.decision is Decision.ACCEPT else None

    @property
    def score(self) -> float | None:
        return self.candidates[0].score if self.candidates else None

    def refused(self, why: str) -> "Result":
        """The same match, for someone who may not enter."""
        return replace(self, decision=Decision.REJECT, reason=f"not allowed: {why}")


class Recogniser:
    """Threads may share one. Each decision is made on the gallery as it is at that moment."""

    def __init__(
        self,
        gallery: Gallery,
        level: Level | str = Level.STANDARD,
        method: Method | str = Method.CASCADE,
        model: Path | str | None = None,
        *,
        now: Callable[[], datetime] = datetime.now,
        progress: Progress = iter,
    ) -> None:
        """`now` gives the site's local time, by which people's dates and hours are judged."""
        self.gallery, self.level, self.method = gallery, Level(level), Method(method)
        self.model, self.now = load_model(model), now
        self._roster = LiveRoster(gallery, self.model, progress)
        self._bound: dict[Method, tuple[Roster, Matcher[Any]]] = {}

    def identify(self, face: Scan | Surface, *, top: int = 2, looks: float = 1) -> Result:
        """1:N, with up to `top` candidates. `looks` is how many tries one visit amounts to."""
        return self._judge(face, None, top, looks)

    def verify(self, name: str | Person, face: Scan | Surface, *, looks: float = 1) -> Result:
        """1:1."""
        claim = self.gallery.people.named(name) if isinstance(name, str) else name
        return self._judge(face, claim, 1, looks)

    def enrol(
        self,
        name: str,
        face: Scan | Surface,
        consent: Consent,
        *,
        force: bool = False,
        code: Code | None = None,
    ) -> tuple[Person, bool]:
        """The person, and whether the template is new. Raises NoFaceError or RefusedError.

        `force` allows a face that is enrolled under another name, or unlike this name's others.
        `code` is this face's under this model, if it was worked out elsewhere.
        """
        surface = _surface_of(face)
        code = code or encode(surface, self.model)
        self.matcher()  # loading a large gallery must not hold other writers up
        with self.gallery.transaction():
            known = self.gallery.people.find(name)
            if known and self.gallery.templates.holds(known.key, surface):
                return known, False
            if not force:
                self._refuse_confusion(known, Probe(surface, code))
            person, _ = self.gallery.enrol(name, surface, consent, derived_from(code, self.model))
            if force:
                self.gallery.events.record("force", person.key)
        return person, True

    def matcher(self, method: Method | None = None) -> tuple[Roster, Matcher[Any]]:
        """The templates as they are now, and a method bound to them."""
        method, roster = method or self.method, self._roster.current()
        bound = self._bound.get(method)
        if bound is None or bound[0] is not roster:
            bound = self._bound[method] = roster, matcher_for(method, self.model, roster)
        return bound

    @property
    def calibration_key(self) -> str:
        """Where the gallery's state holds this site's shift of the thresholds."""
        return f"calibration {self.method} {self.model.key}"

    def thresholds(self, templates: int, *, claimed: bool = False, looks: float = 1) -> Thresholds:
        shift = float(self.gallery.state.get(self.calibration_key, {}).get(self.level, 0))
        return thresholds_for(self.level, templates, claimed=claimed, looks=looks, shift=shift)

    def _judge(self, face: Scan | Surface, claim: Person | None, top: int, looks: float) -> Result:
        try:
            surface = _surface_of(face)
            while True:
                try:
                    result = self._search(surface, claim, top, looks)
                    break
                except RemovedError:
                    continue
        except NoFaceError as error:
            return Result(Decision.NO_FACE, str(error))
        if result.recognised and (bar := self.gallery.bar(result.recognised.key, self.now())):
            return result.refused(bar)
        return result

    def _search(self, surface: Surface, claim: Person | None, top: int, looks: float) -> Result:
        roster, matcher = self.matcher()
        probe, most = matcher.describe(surface), max(top, 2)  # a second match makes it unsure
        if claim:
            rows = np.flatnonzero(roster.people == claim.key)
            if not len(rows):
                return Result(Decision.REJECT, "no face is enrolled under that name")
        else:
            rows = matcher.shortlist(probe).widened(most) if len(roster) else np.empty(0, np.intp)
        limits = self.thresholds(len(rows if claim else roster), claimed=bool(claim), looks=looks)
        candidates = self._candidates(roster, rank(matcher, probe, rows, limits), most)
        decision, reason = decide([candidate.score for candidate in candidates], limits)
        recognised = candidates[0].person if decision is Decision.ACCEPT else None
        return Result(decision, reason, candidates[: max(top, 1)], limits, recognised)

    def _candidates(
        self, roster: Roster, ranked: list[tuple[int, float]], most: int
    ) -> tuple[Candidate, ...]:
        best: dict[int, Candidate] = {}
        for row, score in ranked:
            key = int(roster.people[row])
            if key not in best and len(best) < most:
                if (person := self.gallery.people.get(key)) is None:
                    raise RemovedError
                best[key] = Candidate(person, score, roster.surface(row))
        return tuple(best.values())

    def _refuse_confusion(self, known: Person | None, probe: Probe) -> None:
        """One face has one name, and one name one face, whatever level and method are in force."""
        roster, cascade = self.matcher(Method.CASCADE)
        if not len(roster):
            return
        own = roster.people == (known.key if known else -1)
        level = Level.CONVENIENT if len(roster) < FEW else Level.STANDARD
        limits = thresholds_for(level, len(roster))
        others = [row for row in cascade.shortlist(probe).rows if not own[row]]
        for other in self._candidates(roster, rank(cascade, probe, others, limits), 1):
            if other.score >= limits.accept:
                raise RefusedError(f"this face is already enrolled as {other.person.name!r}")
        limits = thresholds_for(Level.CONVENIENT, int(own.sum()))
        theirs = rank(cascade, probe, np.flatnonzero(own), limits)
        if known and theirs and theirs[0][1] < limits.accept:
            raise RefusedError(f"this face does not match the one enrolled as {known.name!r}")


def _surface_of(face: Scan | Surface) -> Surface:
    return register(face).surface if isinstance(face, Scan) else face
