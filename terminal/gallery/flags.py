"""People whom two terminals, unaware of each other, gave one name, card or face. Both are kept."""

from dataclasses import dataclass

from terminal.gallery.events import Events
from terminal.gallery.people import People, Person
from terminal.gallery.revisions import TWIN, Revisions, marks
from terminal.gallery.store import Store

# Each gives a person, what they share, and with whom. CROSS makes SQLite start from the left.
CLASHES = f"""
SELECT a.person, 'name' AS shared, b.person AS other FROM {{0}} CROSS JOIN names a USING (person)
    JOIN names b ON b.bucket = a.bucket AND b.folded = a.folded AND b.person != a.person
UNION ALL
SELECT a.person, 'card', b.person FROM {{0}} CROSS JOIN credentials a USING (person)
    JOIN credentials b ON b.bucket = a.bucket AND b.card = a.card AND b.person != a.person
UNION ALL
SELECT a.person, 'face', key FROM {{0}} CROSS JOIN revisions a USING (person)
    JOIN people ON key = CAST(substr(part, {len(TWIN) + 1}) AS INTEGER)
    WHERE part GLOB '{TWIN}*' AND revision % 2
"""
OF_ONE = CLASHES.format("(SELECT ?1 AS person)")
FLAGGED = f"SELECT DISTINCT person FROM ({CLASHES.format('suspects')})"


@dataclass(frozen=True)
class Flag:
    shared: str
    """`name`, `card` or `face`."""
    other: Person

    def __str__(self) -> str:
        return f"has the same {self.shared} as {self.other.name} ({self.other.id})"


class Flags:
    """One for a name or a card lasts until the two differ, and one for a face until dismissed."""

    def __init__(self, store: Store, people: People, events: Events) -> None:
        self._store, self._people, self._events = store, people, events
        self._revisions = Revisions(store)

    def count(self) -> int:
        return int(self._store.value(f"SELECT count(*) FROM ({FLAGGED})"))

    def people(self, limit: int = -1, offset: int = 0) -> list[Person]:
        """A page of those who are flagged, in order of name."""
        sql = f"SELECT person FROM names WHERE person IN ({FLAGGED}) ORDER BY folded, person"
        with self._store.snapshot():
            rows = self._store.rows(f"{sql} LIMIT ? OFFSET ?", [limit, offset])
            return [self._people.present(key) for (key,) in rows]

    def of(self, key: int) -> list[Flag]:
        with self._store.snapshot():
            rows = self._store.rows(OF_ONE, [key])
            return [Flag(shared, self._people.present(other)) for _, shared, other in rows]

    def look_at(self, key: int) -> None:
        """List someone who has just changed, if they now share anything."""
        for _, _, other in self._store.rows(OF_ONE, [key]):
            self._store.rows("INSERT OR IGNORE INTO suspects VALUES (?), (?)", [key, other])

    def pair(self, key: int, other: int) -> None:
        """Flag two people as having one face, unless they have been flagged for it before."""
        with self._store.transaction():
            if not (self._people.get(key) and self._people.get(other)):
                return
            for one, twin in (key, other), (other, key):
                if f"{TWIN}{twin}" not in self._revisions.of(one):
                    self._revisions.count(one, f"{TWIN}{twin}")
                    self._events.record("flag", one, "the same face was enrolled at two terminals")
            self.look_at(key)

    def dismiss(self, key: int) -> None:
        """Accept that this person and those with the same face are different people."""
        with self._store.transaction():
            for mark in marks(self._revisions.of(key), TWIN):
                other = int(mark.removeprefix(TWIN))
                self._revisions.count(key, mark)
                self._events.record("unflag", key)
                if f"{TWIN}{key}" in marks(self._revisions.of(other), TWIN):
                    self._revisions.count(other, f"{TWIN}{key}")
