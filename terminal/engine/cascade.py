"""The default method."""

import numpy as np

from terminal.engine.code import PERSONAL, SUMMARY_UNIT, Code, encode
from terminal.engine.decision import Thresholds
from terminal.engine.evidence import log_density
from terminal.engine.matching import Roster, Shortlist, nearest
from terminal.engine.model import ShapeModel
from terminal.engine.surface import Surface


class Cascade:
    def __init__(self, model: ShapeModel, roster: Roster) -> None:
        self._model, self._roster = model, roster

    def describe(self, surface: Surface) -> Code:
        return encode(surface, self._model)

    def shortlist(self, probe: Code) -> Shortlist:
        weights, variances = probe.shrunk(self._model)
        offsets = self._roster.summaries[:, :PERSONAL] / SUMMARY_UNIT - weights
        nearness = -(offsets**2) @ (1 / (variances + 1))
        return Shortlist(nearest(nearness, 8), nearness)

    def compare(self, probe: Code, row: int, thresholds: Thresholds) -> float:
        other = Code.from_detail(self._roster.detail(row))
        offset, spread = probe.weights - other.weights, probe.spread + other.spread
        apart = np.diag(0.5 * self._model.between[:PERSONAL])
        return (log_density(offset, spread) - log_density(offset, spread + apart)) / 2.3
