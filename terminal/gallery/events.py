"""The log of decisions and operators' actions."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from math import isfinite
from time import sleep

from terminal.gallery.revisions import Revisions
from terminal.gallery.store import Store
from terminal.gallery.times import moment

PAGE = 1000  # events read at a time, so that a slow reader never holds up an erasure
POLL = 0.2  # seconds between looks when following


@dataclass(frozen=True)
class Event:
    id: int
    time: datetime
    kind: str
    """A decision, such as `accept`, or an action, such as `erase`."""
    person: str | None
    """Their present name, or None for a stranger and for someone since erased."""
    reason: str
    score: float | None
    terminal: str


@dataclass(frozen=True)
class Filter:
    """Which events are wanted. What is left out matches all."""

    person: int | None = None
    kinds: Collection[str] = ()
    since: datetime | None = None
    until: datetime | None = None


EVERYTHING = Filter()


class Events:
    def __init__(self, store: Store, terminal: str) -> None:
        self._store, self._terminal = store, terminal

    def record(
        self,
        kind: str,
        person: int | None = None,
        reason: str = "",
        score: float | None = None,
        time: datetime | None = None,
    ) -> None:
        """Log an event about the person with this key, who counts as seen if it is `accept`.

        The reason must name nobody, since it outlasts an erasure. A score is kept only beside a
        person: a stranger's says something about their face.
        """
        seconds = (time or datetime.now(UTC)).timestamp()
        with self._store.transaction() as db:
            # They may have been erased since the decision.
            person = self._store.value("SELECT key FROM people WHERE key = ?", [person])
            kept = None if person is None or score is None or not isfinite(score) else float(score)
            db.execute(
                "INSERT INTO events (time, at_service, kind, person, reason, score, terminal)"
                " SELECT ?, seconds, ?, ?, ?, ?, ? FROM service",
                [seconds, str(kind), person, str(reason), kept, self._terminal],
            )
            if kind == "accept" and person is not None:
                Revisions(self._store).count_visit(person, seconds)
                db.execute(
                    "UPDATE people SET last_seen = ?,"
                    " seen_at_service = (SELECT seconds FROM service) WHERE key = ?",
                    [seconds, person],
                )

    def read(self, wanted: Filter = EVERYTHING, after: int = 0) -> Iterator[Event]:
        """The events with an id above `after`, oldest first."""
        while page := self._page(wanted, "id > ? ORDER BY id", after, PAGE):
            yield from page
            after = page[-1].id

    def follow(self, wanted: Filter, after: int) -> Iterator[Event]:
        """As `read`, and then each new event as it comes, for ever."""
        while True:
            newest = self.before_last(0)
            yield from (event for event in self.read(wanted, after) if event.id <= newest)
            after = newest  # which a restore may have set back
            sleep(POLL)

    def before_last(self, count: int, wanted: Filter = EVERYTHING) -> int:
        """The id after which the last `count` of the wanted events come."""
        events = self.latest(count + 1, wanted)
        return events[-1].id if len(events) > count else 0

    def latest(
        self, count: int, wanted: Filter = EVERYTHING, before: int = 2**63 - 1
    ) -> list[Event]:
        """The last events with an id below `before`, newest first."""
        return self._page(wanted, "id < ? ORDER BY id DESC", before, count)

    def _page(self, wanted: Filter, order: str, edge: int, count: int) -> list[Event]:
        tests = {
            "events.person = ?": wanted.person,
            "time >= ?": wanted.since and wanted.since.timestamp(),
            "time <= ?": wanted.until and wanted.until.timestamp(),
            "kind IN (SELECT value FROM json_each(?))": (
                json.dumps(list(wanted.kinds)) if wanted.kinds else None
            ),
        }
        used = {test: value for test, value in tests.items() if value is not None}
        rows = self._store.rows(
            "SELECT id, time, kind, name, reason, score, terminal FROM events"
            f" LEFT JOIN names USING (person) WHERE {' AND '.join([*used, order])} LIMIT ?",
            [*used.values(), edge, count],
        )
        return [Event(number, moment(seconds), *rest) for number, seconds, *rest in rows]
