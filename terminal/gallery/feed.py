"""How a running kiosk keeps its copy of the summaries in step with the file."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from terminal.gallery.connection import damaged
from terminal.gallery.store import Store
from terminal.gallery.templates import lacking_ids, unseal

Cursor = tuple[int, int]


@dataclass(frozen=True)
class Changes:
    """Drop everything if `reset`, then drop `removed`, then add the summaries."""

    cursor: Cursor
    """Where to ask from next time."""
    reset: bool = False
    removed: list[int] = field(default_factory=list)
    """Ids of templates that changed in any way. Those that remain are in `templates` again."""
    templates: list[int] = field(default_factory=list)
    people: list[int] = field(default_factory=list)
    """The key of each template's person."""
    summaries: list[bytes] = field(default_factory=list)
    lacking: list[int] = field(default_factory=list)
    """Ids of templates that are there, but have nothing derived by this model."""

    def __bool__(self) -> bool:
        return self.reset or bool(self.removed)


def changes(store: Store, model: str, since: Cursor | None) -> Changes:
    with store.snapshot() as connection:
        (cursor,) = store.rows("SELECT number, stamp FROM changes ORDER BY number DESC LIMIT 1")
        if cursor == since:
            return Changes(cursor)
        if since and store.rows("SELECT 1 FROM changes WHERE number = ? AND stamp = ?", since):
            touched = "SELECT DISTINCT template FROM changes WHERE number > ?"
            found = Changes(cursor, removed=[row[0] for row in store.rows(touched, since[:1])])
            rows = connection.execute(
                "SELECT id, templates.person, iif(model = ?, data, NULL) FROM templates"
                f" LEFT JOIN summaries ON template = id WHERE id IN ({touched})",
                [model, since[0]],
            )
            _gather(store, found, rows)
            return found
        # A first look, a restored gallery, or more changes than the feed keeps.
        found = Changes(cursor, reset=True)
        everything = "SELECT template, person, data FROM summaries WHERE model = ?"
        _gather(store, found, connection.execute(everything, [model]))
        found.lacking.extend(lacking_ids(store, model))
        return found


def _gather(store: Store, found: Changes, rows: Iterable[tuple[int, int, bytes | None]]) -> None:
    for template, person, sealed in rows:
        if sealed is None:
            found.lacking.append(template)
            continue
        try:
            found.summaries.append(unseal(sealed))
        except (TypeError, ValueError) as error:
            raise damaged(store.name, "a template fails its checksum") from error
        found.templates.append(template)
        found.people.append(person)
