"""A scale, moved by how alike a gallery's own people prove to be."""

import math
from collections.abc import Callable
from threading import Lock
from typing import Generic

import numpy as np

from terminal.engine.matching import Probe, Roster
from terminal.engine.papers.scale import LEAST_SHARE, Agreement, Scale
from terminal.engine.surface import Surface
from terminal.scan import Doubles

FEWEST, MOST = 5, 16  # people compared with each other; 16 make 120 pairs
CLOSE = 0.2  # the quantile of those pairs that counts, so that a gallery of families reads as alike
DOUBT = 2.0  # over the root of their number: about two standard errors, on simulated galleries
BELIEF = 0.75  # of the gain is granted, as the strangers may be more alike than the members
WIDEST = (-4.0, 2.0)  # the most that a score is moved by, each way


class Scorer(Generic[Probe]):
    """Threads may share it."""

    def __init__(
        self,
        scale: Scale,
        roster: Roster,
        describe: Callable[[Surface], Probe],
        agreement: Callable[[Probe, int], Agreement],
    ) -> None:
        self._scale, self._roster = scale, roster
        self._describe, self._agreement = describe, agreement
        self._shift: float | None = None
        self._lock = Lock()

    def score(self, agreement: Agreement) -> float:
        score = float(self._scale.scores(agreement)) + self.shift()
        return score if agreement.share >= LEAST_SHARE else min(score, 0.0)

    def shift(self) -> float:
        with self._lock:
            if self._shift is None:
                self._shift = self._measure_shift()
            return self._shift

    def _measure_shift(self) -> float:
        rows = _sample(self._roster)
        if len(rows) < FEWEST:
            return 0.0
        probes = [self._describe(self._roster.surface(row)) for row in rows]
        pairs = [self._agreement(probe, row) for i, probe in enumerate(probes) for row in rows[:i]]
        # Templates that share little score low for that reason alone.
        pairs = [pair for pair in pairs if pair.share >= LEAST_SHARE]
        if len(pairs) < math.comb(FEWEST, 2):
            return 0.0
        found, doubt = likeness(self._scale.scores(pairs)), DOUBT / (2 * len(pairs)) ** 0.25
        least, most = self._scale.likeness
        gain, loss = max(least - found - doubt, 0), max(found - most - doubt / 2, 0)
        return float(np.clip(BELIEF * gain - loss, *WIDEST))


def likeness(scores: Doubles) -> float:
    """Of some people, from their scores against each other."""
    return float(np.quantile(scores, 1 - CLOSE))


def _sample(roster: Roster) -> list[int]:
    """One row each of some people, drawn by their shapes so that the order of rows is no matter."""
    lots = roster.summaries.sum(axis=1, dtype=np.int64) * 40503 % 65521
    order = np.argsort(lots, kind="stable")
    firsts = np.unique(roster.people[order], return_index=True)[1]
    return [int(row) for row in order[np.sort(firsts)[:MOST]]]
