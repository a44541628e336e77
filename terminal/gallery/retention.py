"""Expiry that a wrong clock cannot trigger.

A terminal may boot in 1970 or be set to 2099, so the calendar alone deletes nothing. The gallery
also counts its time in service by the monotonic clock, and a thing expires when both agree.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from terminal.gallery.people import People
from terminal.gallery.store import Store

DAY = 86_400.0
# The most to delete in one call, which keeps a decision from waiting on it.
MOST_EVENTS, MOST_PEOPLE = 5000, 20


@dataclass(frozen=True)
class Expired:
    events: int
    people: int


class Retention:
    def __init__(
        self,
        store: Store,
        people: People,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._store, self._people, self._monotonic = store, people, monotonic
        self.unheard: Callable[[], float] = lambda: 0.0
        """For how many seconds someone may have come to other doors, unknown to this gallery."""
        self._counted = monotonic()
        self._service: float = store.value("SELECT seconds FROM service")

    def apply(self, events_days: float | None, unseen_days: float | None) -> Expired:
        """Count the time since the last call as service, and delete what has expired.

        A kiosk calls this every minute or so. A limit of None or 0 keeps things for ever.
        """
        with self._store.transaction() as db:
            # Two kiosks on one gallery count the same seconds, which must not be added twice.
            stored, now = self._store.value("SELECT seconds FROM service"), self._monotonic()
            elapsed = now - self._counted
            service = max(stored, min(stored, self._service) + elapsed)
            db.execute("UPDATE service SET seconds = ?", [service])
            self._counted, self._service = now, service
            expired = Expired(
                self._expire_events(events_days * DAY) if events_days else 0,
                self._expire_people(unseen_days * DAY) if unseen_days else 0,
            )
        self._store.sweep()
        return expired

    def _expire_events(self, age: float) -> int:
        with self._store.transaction() as db:
            return db.execute(
                "DELETE FROM events WHERE id IN"
                " (SELECT id FROM events WHERE at_service < ? AND time < ? LIMIT ?)",
                [self._service - age, time.time() - age, MOST_EVENTS],
            ).rowcount

    def _expire_people(self, age: float) -> int:
        wait = age + self.unheard()
        absent = self._store.rows(
            "SELECT key FROM people WHERE seen_at_service < ? AND coalesce(last_seen, enrolled) < ?"
            " AND coalesce(valid_from, '') < date(?, 'unixepoch') LIMIT ?",
            [self._service - wait, time.time() - wait, time.time() - wait, MOST_PEOPLE],
        )
        for (key,) in absent:
            self._people.erase(key, f"not seen for {age / DAY:g} days")
        return len(absent)
