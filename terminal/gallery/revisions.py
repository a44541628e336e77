"""How often each part of a person has changed, and who has changes that a fleet has not heard.

Every gallery counts, so that it can join a fleet at any time. A part is a name, a date, a card,
a PIN or the hours, or else one of the marks below, which holds while its revision is odd.
"""

import secrets

from terminal.gallery.store import Store

FACE = "face "  # and a template's id
DISABLED = "disabled "  # and a random word, so that enabling undoes only what it knew of
TWIN = "twin "  # and the key of someone with the same face
SEEN = "seen"  # no mark: it rises when they come, so that a door they never use keeps them
SEEN_EVERY = 7 * 86_400  # seconds; telling of a visit sends the whole person again


class Revisions:
    """Changes are made inside the transaction of what they count."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, person: int) -> dict[str, int]:
        """A part that is left out is at revision 0."""
        sql = "SELECT part, revision FROM revisions WHERE person = ?"
        return dict(self._store.rows(sql, [person]))

    def put(self, person: int, revisions: dict[str, int]) -> None:
        for part, revision in revisions.items():
            self._store.rows("REPLACE INTO revisions VALUES (?, ?, ?)", [person, part, revision])

    def count(self, person: int, *parts: str) -> None:
        """One more change to each of these parts."""
        held = self.of(person)
        self.put(person, {part: held.get(part, 0) + 1 for part in parts})
        self._store.rows("REPLACE INTO outbox (person) VALUES (?)", [person])

    def count_enabling(self, person: int, enabled: bool) -> None:
        fresh = [DISABLED + secrets.token_hex(8)]
        self.count(person, *(marks(self.of(person), DISABLED) if enabled else fresh))

    def count_visit(self, person: int, seconds: float) -> None:
        """Only the first of each week counts, and each person's week starts at its own time."""
        last = self._store.value("SELECT last_seen FROM people WHERE key = ?", [person]) or 0
        start = person % SEEN_EVERY
        if (seconds - start) // SEEN_EVERY != (last - start) // SEEN_EVERY:
            self.count(person, SEEN)

    def count_erasure(self, person: int) -> None:
        self._store.rows("INSERT OR IGNORE INTO erased VALUES (?)", [person])
        self.count(person)

    def is_erased(self, person: int) -> bool:
        return bool(self._store.rows("SELECT 1 FROM erased WHERE person = ?", [person]))


def marks(revisions: dict[str, int], kind: str) -> list[str]:
    """Those of one kind that hold."""
    return [part for part, revision in revisions.items() if part.startswith(kind) and revision % 2]
