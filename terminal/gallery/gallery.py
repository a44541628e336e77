"""The gallery as its users see it."""

from __future__ import annotations

from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from terminal.gallery import feed
from terminal.gallery.connection import DamagedError
from terminal.gallery.credentials import Keyring
from terminal.gallery.events import Events
from terminal.gallery.flags import Flags
from terminal.gallery.hours import read_hours
from terminal.gallery.keys import read_key
from terminal.gallery.people import FACELESS, Consent, People, Person
from terminal.gallery.retention import Retention
from terminal.gallery.standing import Standing
from terminal.gallery.state import State
from terminal.gallery.store import Store
from terminal.gallery.templates import Derived, Templates

if TYPE_CHECKING:
    from sqlite_utils import Database

    from terminal.engine.surface import Surface

NAMELESS = "SELECT key FROM people EXCEPT SELECT person FROM names"
TEMPLATES_IN_FILE_ORDER = """
SELECT id FROM templates LEFT JOIN surfaces ON template = id ORDER BY surfaces.rowid
"""


class Gallery:
    """Threads may share one, and processes may each open the same file.

    A change is on the disk when its call returns. Any fault of the file or the disk is an
    InputError.
    """

    def __init__(self, store: Store, terminal: str = "") -> None:
        self.store = store
        self.events = Events(store, terminal)
        self.people = People(store, self.events)
        self.templates = Templates(store, self.events)
        self.credentials = Keyring(store, self.people, self.events)
        self.flags = Flags(store, self.people, self.events)
        self.state = State(store)
        self.standing = Standing(store, self.state)
        self.retention = Retention(store, self.people)

    @classmethod
    def open(
        cls,
        path: Path | str,
        create: bool = False,
        key_file: Path | str | None = None,
        *,
        read_only: bool = False,
        terminal: str = "",
    ) -> Self:
        """`terminal` is the name that this program's events carry in the log."""
        key = read_key(Path(key_file)) if key_file else None
        return cls(Store.open(Path(path), key, create=create, read_only=read_only), terminal)

    @classmethod
    def in_memory(cls, terminal: str = "") -> Self:
        """A throwaway gallery that never touches the disk."""
        return cls(Store(None, None), terminal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @property
    def read_only(self) -> bool:
        return self.store.read_only

    def transaction(self) -> AbstractContextManager[Database]:
        """All or nothing, with other writers held off from the start. It may be nested."""
        return self.store.transaction()

    def enrol(
        self, name: str, surface: Surface, consent: Consent, derived: Derived | None = None
    ) -> tuple[Person, int | None]:
        """Give a template to the person of this name, who is added if new. No face is compared.

        Returns the person and the template's id, which is None if they had this surface already.
        """
        with self.transaction():
            person = self.people.find(name) or self.people.add(name, consent)
            if person.consent.how == FACELESS:
                self.people.set_consent(person.key, consent)
            template = self.templates.add(person.key, surface, derived)
            return self.people.present(person.key), template

    def bar(self, key: int, local: datetime) -> str | None:
        """Why this person may not enter when the site's clocks show this, or None if they may."""
        if (person := self.people.get(key)) is None:
            return "erased"
        hours = self.credentials.of(key).hours
        outside = hours is not None and not read_hours(hours).include(local)
        return person.barred(local.date()) or ("outside their hours" if outside else None)

    def changes(self, model: str, since: feed.Cursor | None = None) -> feed.Changes:
        """What any process did to the templates since a cursor. With none, all the summaries."""
        return feed.changes(self.store, model, since)

    def sweep(self) -> bool:
        """Whether all that was erased has left the files. A reader elsewhere can delay that."""
        return self.store.sweep()

    def check(self) -> list[str]:
        """What is wrong with the gallery, a line each, after reading all of it."""
        name, problems = self.store.name, []
        try:
            if self.store.value("PRAGMA integrity_check(1)") != "ok":
                problems.append(f"{name} is damaged: its pages and indexes do not agree")
            if self.store.rows("PRAGMA foreign_key_check") or self.store.rows(NAMELESS):
                problems.append(f"{name} is damaged: some of a person's records are missing")
            for row in self.store.rows(TEMPLATES_IN_FILE_ORDER):
                self.templates.fetch(row)
        except DamagedError as error:
            problems.append(str(error))
        return problems
