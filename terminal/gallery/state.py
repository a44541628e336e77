"""What a terminal remembers about itself across restarts, such as a lockout."""

import json
from typing import Any

from terminal.gallery.store import Store


class State:
    """Small JSON values by name. Nothing personal belongs here: `erase` does not look."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, key: str, default: Any = None) -> Any:
        text = self._store.value("SELECT value FROM state WHERE key = ?", [key])
        return default if text is None else json.loads(text)

    def set(self, key: str, value: object) -> None:
        with self._store.transaction() as db:
            db.execute("REPLACE INTO state VALUES (?, ?)", [key, json.dumps(value)])

    def delete(self, key: str) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM state WHERE key = ?", [key])
