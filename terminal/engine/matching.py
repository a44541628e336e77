"""The search that every method shares: describe the probe, shortlist, then compare."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from terminal.engine.decision import Thresholds
from terminal.engine.surface import Surface
from terminal.scan import Doubles, Floats

Probe = TypeVar("Probe")
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Roster:
    """The templates that a search runs over, one a row. Only the summaries are held in memory."""

    people: NDArray[np.int64]
    """(count,): whose each template is."""
    summaries: NDArray[np.int16]
    """(count, width): what the cascade shortlists by."""
    surface: Callable[[int], Surface]
    detail: Callable[[int], bytes]
    """A row's full shape code."""

    def __len__(self) -> int:
        return len(self.people)


@dataclass(frozen=True, eq=False)
class Shortlist:
    rows: Rows
    """The templates worth comparing."""
    nearness: Floats | Doubles
    """(count,): the cheap measure for every template, higher being closer, in any unit."""

    def widened(self, least: int) -> Rows:
        """The rows, with the next nearest if there are fewer than this."""
        if len(self.rows) >= least:
            return self.rows
        return np.union1d(self.rows, nearest(self.nearness, least))


class Matcher(Protocol[Probe]):
    """A method, bound to one roster. Threads may share it."""

    def describe(self, surface: Surface) -> Probe: ...

    def shortlist(self, probe: Probe) -> Shortlist: ...

    def compare(self, probe: Probe, row: int, thresholds: Thresholds) -> float:
        """The score: 6 says that about one stranger in 10^6 would match this template as well."""
        ...


def rank(
    matcher: Matcher[Probe], probe: Probe, rows: Sequence[int] | Rows, thresholds: Thresholds
) -> list[tuple[int, float]]:
    """Those rows with their scores, best first."""
    scored = [(int(row), matcher.compare(probe, int(row), thresholds)) for row in rows]
    return sorted(scored, key=lambda pair: -pair[1])


def nearest(nearness: Floats | Doubles, count: int) -> Rows:
    """The rows with the highest values, in no order."""
    if count >= len(nearness):
        return np.arange(len(nearness))
    return np.argpartition(nearness, -count)[-count:]
