"""One probe's search, as `identify` makes it, with every score and each stage's time kept."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import thread_time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terminal.capture.replay import Hints
from terminal.engine.decision import Thresholds
from terminal.engine.matching import Matcher, Rows, Shortlist, nearest, rank
from terminal.engine.registration import NoFaceError
from terminal.evaluation.batch import acquire
from terminal.scan import Doubles, InputError, Mask

# A true match shortens a shortlist that is cut relative to the best. So that leaving the probe's
# own person out does not flatter, at least this many of the nearest others are compared.
LEAST_RIVALS = 8
LOWEST = -1000.0  # for a pair with too little in common to score


class Stopwatch:
    """Processor time on this thread, so that a busy machine changes it little."""

    def __init__(self) -> None:
        self.ms: dict[str, float] = defaultdict(float)
        self._last = thread_time()

    def lap(self, stage: str) -> None:
        before, self._last = self._last, thread_time()
        self.ms[stage] += 1000 * (self._last - before)

    def add(self, other: "Stopwatch") -> None:
        for stage, ms in other.ms.items():
            self.ms[stage] += ms


@dataclass(frozen=True, eq=False)
class Search:
    scores: Doubles
    """(people,): their best score if they were compared, or else their best nearness."""
    compared: Mask
    rivals: Doubles
    """(2,): the best two scores of other people, or -inf."""
    time: Stopwatch


@dataclass(frozen=True, eq=False)
class Searcher:
    matcher: Matcher[Any]
    columns: NDArray[np.intp]
    """(templates,): whose each is, counting from 0."""
    thresholds: Thresholds
    hints: Hints
    narrowed: Callable[[Rows], Matcher[Any]] | None = None
    """The method on some rows alone, if it learns from the gallery how faces differ.

    Having learnt the probe's own face, it would mistake it for another's less than a stranger's.
    """

    def search(self, path: Path, own: int) -> Search | NoFaceError | InputError:
        """`own` is the column of the probe's own person, or negative."""
        time = Stopwatch()
        face = acquire(path, self.hints, lambda: time.lap("read"))
        if isinstance(face, Exception):
            return face
        time.lap("register")
        try:
            probe = self.matcher.describe(face.surface)
        except NoFaceError as error:
            return NoFaceError(str(error))
        time.lap("describe")
        if not len(self.columns):
            return Search(np.empty(0), np.empty(0, bool), np.full(2, -np.inf), time)
        shortlist = self.matcher.shortlist(probe)
        rows = shortlist.widened(2)
        time.lap("shortlist")
        listed = self._compare(probe, rows)
        time.lap("compare")

        others = listed if own < 0 else self._as_stranger(probe, own, shortlist, rows, listed)
        rivals = np.sort(np.append(others, [-np.inf, -np.inf]))[:-3:-1]
        compared = np.isfinite(listed)
        near = self._best_of_each(self.columns, shortlist.nearness.astype(np.float64))
        near[~np.isfinite(near)] = near[np.isfinite(near)].min(initial=0)
        return Search(np.where(compared, listed, near), compared, rivals, time)

    def _as_stranger(
        self, probe: object, own: int, shortlist: Shortlist, rows: Rows, listed: Doubles
    ) -> Doubles:
        """(people,): the scores in a gallery that lacks the probe's own person."""
        theirs = np.flatnonzero(self.columns != own)
        close = nearest(shortlist.nearness[theirs], max(len(rows), LEAST_RIVALS))
        if self.narrowed and len(theirs):
            return self._scores(self.narrowed(theirs), self.columns[theirs], probe, close)
        others = np.maximum(listed, self._compare(probe, np.setdiff1d(theirs[close], rows)))
        others[own] = -np.inf
        return others

    def _compare(self, probe: object, rows: Rows) -> Doubles:
        return self._scores(self.matcher, self.columns, probe, rows)

    def _scores(
        self, matcher: Matcher[Any], columns: NDArray[np.intp], probe: object, rows: Rows
    ) -> Doubles:
        scored = dict(rank(matcher, probe, rows, self.thresholds))
        scores = np.fmax([scored[row] for row in rows.tolist()], LOWEST)
        return self._best_of_each(columns[rows], scores)

    def _best_of_each(self, columns: NDArray[np.intp], values: Doubles) -> Doubles:
        best = np.full(self.columns.max() + 1, -np.inf)
        np.maximum.at(best, columns, values)
        return best
