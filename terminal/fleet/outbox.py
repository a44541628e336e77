"""Who has changes that the bucket is not known to hold. An entry goes once it is read back."""

from terminal.gallery.store import Store


class Outbox:
    def __init__(self, store: Store) -> None:
        self._store = store

    def __len__(self) -> int:
        return int(self._store.value("SELECT count(*) FROM outbox"))

    def __contains__(self, key: int) -> bool:
        return bool(self._store.rows("SELECT 1 FROM outbox WHERE person = ?", [key]))

    def newest(self, count: int) -> list[int]:
        """A revocation does not wait behind a long import."""
        rows = self._store.rows("SELECT person FROM outbox ORDER BY number DESC LIMIT ?", [count])
        return [key for (key,) in rows]

    def stamp(self) -> int:
        """A number that differs after each change that any process makes."""
        return int(self._store.value("SELECT seq FROM sqlite_sequence WHERE name = 'outbox'") or 0)

    def add(self, key: int) -> None:
        self._store.rows("INSERT OR IGNORE INTO outbox (person) VALUES (?)", [key])

    def add_everyone(self) -> None:
        self._store.rows(
            "INSERT OR IGNORE INTO outbox (person)"
            " SELECT key FROM people UNION ALL SELECT person FROM erased"
        )

    def remove(self, key: int) -> None:
        self._store.rows("DELETE FROM outbox WHERE person = ?", [key])
