"""People's surfaces, and what a shape model derives from them."""

from __future__ import annotations

import hashlib
import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from terminal.gallery.connection import damaged
from terminal.gallery.events import Events
from terminal.gallery.revisions import FACE, Revisions
from terminal.gallery.store import Store
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.engine.surface import Surface

MOST_TEMPLATES = 5  # for one person

FETCH = """
SELECT id, templates.person, enrolled, digest, surfaces.data, model, summaries.data, details.data
FROM templates
LEFT JOIN surfaces ON surfaces.template = id
LEFT JOIN summaries ON summaries.template = id
LEFT JOIN details ON details.template = id
WHERE id = ?
"""


@dataclass(frozen=True)
class Derived:
    """What one shape model makes of a surface. The gallery does not look inside."""

    model: str
    summary: bytes
    """Loaded for every template."""
    detail: bytes
    """Fetched for a shortlist."""


@dataclass(frozen=True, eq=False)
class Template:
    id: int
    """63 bits that mean this surface of this person, in every file."""
    person: int
    surface: Surface
    derived: Derived | None


@dataclass(frozen=True)
class Packed:
    """A template as it is stored, and as it goes to other terminals."""

    enrolled: float
    digest: str
    surface: bytes
    derived: Derived | None


class Templates:
    def __init__(self, store: Store, events: Events) -> None:
        self._store, self._events = store, events

    def count(self) -> int:
        return int(self._store.value("SELECT count(*) FROM templates"))

    def of(self, person: int) -> list[int]:
        """The ids of a person's templates, oldest first."""
        rows = self._store.rows(
            "SELECT id FROM templates JOIN surfaces ON template = id WHERE person = ?"
            " ORDER BY surfaces.rowid",
            [person],
        )
        return [template for (template,) in rows]

    def holds(self, person: int, surface: Surface) -> bool:
        """Whether this very surface is one of the person's templates."""
        from terminal.gallery import codec

        return _template_id(person, codec.digest(codec.encode(surface))) in self.of(person)

    def fetch(self, ids: Iterable[int]) -> list[Template]:
        """In the order asked, leaving out any that have been removed."""
        with self._store.snapshot():
            rows = [row for each in ids for row in self._store.rows(FETCH, [each])]
        return [self._read(*row)[0] for row in rows]

    def packed(self, template: int) -> Packed:
        """One that must be there, with its checksums tested."""
        (row,) = self._store.rows(FETCH, [template])
        return self._read(*row)[1]

    def add(self, person: int, surface: Surface, derived: Derived | None = None) -> int | None:
        """The new template's id, or None if the person has this very surface already."""
        from terminal.gallery import codec

        person, data = int(person), codec.encode(surface)
        digest = codec.digest(data)
        template = _template_id(person, digest)
        with self._store.transaction():
            name = self._store.value("SELECT name FROM names WHERE person = ?", [person])
            held = self.of(person)
            if name is None:
                raise InputError(f"that person is no longer in {self._store.name}")
            if template in held:
                return None
            if len(held) >= MOST_TEMPLATES:
                raise InputError(
                    f"{name!r} has {MOST_TEMPLATES} templates, the most allowed: "
                    "remove one with `faceterm people remove-template`"
                )
            self.write(template, person, Packed(time.time(), digest, data, derived), "new")
            Revisions(self._store).count(person, f"{FACE}{template}")
            self._events.record("enroll", person)
        return template

    def write(self, template: int, person: int, packed: Packed, origin: str) -> None:
        """A new template's rows alone: not checked, counted or logged."""
        row = [template, person, packed.digest, packed.enrolled, origin]
        self._store.rows("INSERT INTO templates VALUES (?, ?, ?, ?, ?)", row)
        self._store.rows("INSERT INTO surfaces VALUES (?, ?)", [template, packed.surface])
        if packed.derived:
            self.set_derived(template, packed.derived)
        else:
            self._store.rows("INSERT INTO changes (template) VALUES (?)", [template])

    def remove(self, template: int) -> None:
        with self._store.transaction():
            if (person := self._owner(template)) is not None:
                self.destroy(template)
                Revisions(self._store).count(person, f"{FACE}{template}")
                self._events.record("remove-template", person)

    def destroy(self, template: int) -> None:
        """As `remove`, but not counted or logged."""
        self._store.rows("DELETE FROM templates WHERE id = ?", [template])
        self._store.sweep_after_commit()

    def set_derived(self, template: int, derived: Derived) -> None:
        """Replace what any model derived from a template, unless it has been removed."""
        template = int(template)
        with self._store.transaction() as db:
            if (person := self._owner(template)) is None:
                return
            summary = {"person": person, "model": derived.model, "data": seal(derived.summary)}
            self._put("summaries", template, summary)
            self._put("details", template, {"data": seal(derived.detail)})
            db.execute("INSERT INTO changes (template) VALUES (?)", [template])

    def _put(self, table: str, template: int, columns: dict[str, object]) -> None:
        """Write a row of a still table: in place if its size is the same, or else at the end."""
        values = [*columns.values(), template]
        assigned = ", ".join(f"{column} = ?" for column in columns)
        alike = " AND ".join(
            f"length(CAST({column} AS BLOB)) = length(CAST(? AS BLOB))" for column in columns
        )
        blanked = ", ".join(f"{column} = NULL" for column in [*columns, "template"])
        with self._store.transaction() as db:
            overwrite = f"UPDATE {table} SET {assigned} WHERE template = ? AND {alike}"
            if not db.execute(overwrite, [*values, *columns.values()]).rowcount:
                db.execute(f"UPDATE {table} SET {blanked} WHERE template = ?", [template])
                db.execute(
                    f"INSERT INTO {table} ({', '.join(columns)}, template)"
                    f" VALUES ({', '.join('?' * len(values))})",
                    values,
                )

    def _owner(self, template: int) -> int | None:
        person: int | None = self._store.value(
            "SELECT person FROM templates WHERE id = ?", [template]
        )
        return person

    def _read(self, template: int, person: int, *columns: Any) -> tuple[Template, Packed]:
        from terminal.gallery import codec

        enrolled, digest, data, model, summary, detail = columns
        try:
            derived = None if model is None else Derived(model, unseal(summary), unseal(detail))
            packed = Packed(enrolled, digest, data, derived)
            return Template(template, person, codec.decode(data), derived), packed
        except (TypeError, ValueError) as error:
            raise damaged(self._store.name, "a template fails its checksum") from error


def lacking_ids(store: Store, model: str) -> list[int]:
    with store.snapshot():
        derived = store.value("SELECT count(*) FROM summaries WHERE model = ?", [model])
        if derived == store.value("SELECT count(*) FROM templates"):
            return []
        rows = store.rows(
            "SELECT id FROM templates EXCEPT SELECT template FROM summaries WHERE model = ?",
            [model],
        )
    return [template for (template,) in rows]


def seal(data: bytes) -> bytes:
    """With a checksum, since SQLite has none and a changed bit could change a score."""
    return data + zlib.crc32(data).to_bytes(4)


def unseal(sealed: bytes) -> bytes:
    data = sealed[:-4]
    if zlib.crc32(data).to_bytes(4) != sealed[-4:]:
        raise ValueError("wrong checksum")
    return data


def _template_id(person: int, digest: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{person} {digest}".encode()).digest()) % 2**63
