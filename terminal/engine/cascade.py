"""The default method: shortlist by the shape code, score by it, and confirm by ICP."""

from dataclasses import dataclass
from functools import cached_property

from terminal.engine import scoring
from terminal.engine.code import Code, encode
from terminal.engine.decision import Thresholds
from terminal.engine.geometry import agrees
from terminal.engine.matching import Roster, Shortlist, nearest
from terminal.engine.model import ShapeModel
from terminal.engine.site import Site
from terminal.engine.summary import nearness
from terminal.engine.surface import Surface

SHORTLIST = 10
HOPELESS = 40.0  # behind the nearest, which is odds of e^20 against
REFLECTED, FAR_OFF = 1.0, -10.0  # what a match in the mirror loses, and a score not worth a mirror
UNCONFIRMED = 1.0  # the most that a code scores without ICP's agreement: too little for any level


@dataclass(frozen=True, eq=False)
class Probe:
    surface: Surface
    code: Code


class Cascade:
    def __init__(self, model: ShapeModel, roster: Roster) -> None:
        self._model, self._roster = model, roster

    def describe(self, surface: Surface) -> Probe:
        return Probe(surface, encode(surface, self._model))

    def shortlist(self, probe: Probe) -> Shortlist:
        near = nearness(probe.code, self._roster.summaries, self._model)
        rows = nearest(near, SHORTLIST)
        return Shortlist(rows[near[rows] > near[rows].max() - HOPELESS], near)

    def compare(self, probe: Probe, row: int, thresholds: Thresholds) -> float:
        member, model = Code.from_detail(self._roster.detail(row)), self._model
        score = self._score(probe, member, row)
        # A file does not say whether its axes are left-handed, so either face may be a reflection.
        lopsided = model.parity < 0
        if score > FAR_OFF and probe.code.weights[lopsided] @ member.weights[lopsided] < 0:
            reflection = Probe(probe.surface.mirrored(), probe.code.mirrored(model))
            return max(score, self._score(reflection, member, row) - REFLECTED)
        return score

    def _score(self, probe: Probe, member: Code, row: int) -> float:
        person = int(self._roster.people[row])
        score = scoring.score(probe.code, member, person, self._site, self._model)
        if score > UNCONFIRMED and not agrees(probe.surface, self._roster.surface(row)):
            return UNCONFIRMED
        return score

    @cached_property
    def _site(self) -> Site:
        return Site(self._roster, self._model)
