"""Who is enrolled, and on what terms. Every change is logged."""

import re
import time
import uuid
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any

from terminal.gallery import names
from terminal.gallery.events import Events
from terminal.gallery.revisions import Revisions
from terminal.gallery.store import Store
from terminal.gallery.times import moment
from terminal.scan import InputError

FACELESS = "no face is held"  # in place of consent, for someone who enters by card and PIN

SELECT = """
SELECT key, id, name, enabled, valid_from, valid_until, enrolled, last_seen,
    consent_how, consent_by, consent_time,
    (SELECT count(*) FROM templates WHERE templates.person = key)
FROM names JOIN people ON key = names.person
"""
ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class Consent:
    how: str
    """Such as "agreed on screen" or "vouched for by the operator"."""
    by: str
    """Who gave or vouched for it, as a role or an account and not by the person's own name."""
    time: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True)
class Person:
    key: int
    """63 bits of the id: what templates, events and the methods here know a person by."""
    id: str
    name: str
    enabled: bool
    valid_from: date | None
    valid_until: date | None
    enrolled: datetime
    last_seen: datetime | None
    consent: Consent
    templates: int

    def barred(self, today: date) -> str | None:
        """Why they may not enter on this day, or None if they may."""
        if not self.enabled:
            return "disabled"
        if self.valid_from and today < self.valid_from:
            return "not yet valid"
        if self.valid_until and today > self.valid_until:
            return "expired"
        return None


def key_of(person_id: str) -> int:
    return uuid.UUID(person_id).int % 2**63


class People:
    def __init__(self, store: Store, events: Events) -> None:
        self._store, self._events = store, events
        self._revisions = Revisions(store)

    def get(self, key: int) -> Person | None:
        """The person as they are at this moment, whichever process changed them."""
        return next(iter(self._select("WHERE key = ?", key)), None)

    def find(self, name: str) -> Person | None:
        """By name, or else by id, which tells apart two whom a fleet gave one name."""
        folded = names.fold(name)
        found = self._select("WHERE bucket = ? AND folded = ?", names.bucket(folded), folded)
        if not found and ID.fullmatch(folded):
            return self.get(key_of(folded))
        if len(found) > 1:
            raise InputError(
                f"{len(found)} people are named {name!r}: rename or erase one, giving their id "
                f"in place of the name ({', '.join(sorted(person.id for person in found))})"
            )
        return next(iter(found), None)

    def named(self, name: str) -> Person:
        person = self.find(name)
        if person is None:
            raise InputError(
                f"nobody named {name!r} is in {self._store.name}: see `faceterm people list`"
            )
        return person

    def search(self, text: str = "", limit: int = -1, offset: int = 0) -> list[Person]:
        """A page of those whose name holds the text, in order of name. By default, everyone."""
        return self._select(
            "WHERE names.rowid IN (SELECT rowid FROM names WHERE instr(folded, ?)"
            " ORDER BY folded LIMIT ? OFFSET ?) ORDER BY folded",
            *(names.fold(text), limit, offset),
        )

    def count(self, text: str = "") -> int:
        if not text:
            return int(self._store.value("SELECT count(*) FROM people"))
        sql = "SELECT count(*) FROM names WHERE instr(folded, ?)"
        return int(self._store.value(sql, [names.fold(text)]))

    def add(self, name: str, consent: Consent | None = None) -> Person:
        """A new person, with no template yet. Someone who declines to enrol needs no consent."""
        consent = consent or Consent(FACELESS, "operator")
        person_id = str(uuid.uuid4())
        key = key_of(person_id)
        with self._store.transaction():
            self.write(person_id, time.time(), consent.time.timestamp(), consent.how, consent.by)
            self._set_name(key, name)
            self._events.record("add", key, consent.how)
            return self.present(key)

    def rename(self, key: int, name: str) -> Person:
        with self._store.transaction():
            key = self.present(key).key
            self._set_name(key, name)
            self._events.record("rename", key)
            return self.present(key)

    def set_enabled(self, key: int, enabled: bool) -> Person:
        with self._store.transaction():
            person = self._update(key, "enable" if enabled else "disable", enabled=enabled)
            self._revisions.count_enabling(person.key, enabled)
            return person

    def set_dates(self, key: int, first: date | None, last: date | None) -> Person:
        """The first and last day on which they may enter. None leaves that end open."""
        if first and last and last < first:
            raise InputError(f"the last day, {last}, is before the first, {first}")
        days = {"valid_from": first, "valid_until": last}
        with self._store.transaction():
            old = self.present(key)
            self._revisions.count(old.key, *(end for end in days if days[end] != getattr(old, end)))
            return self._update(key, "dates", **days)

    def set_consent(self, key: int, consent: Consent) -> Person:
        agreed = {"consent_how": consent.how, "consent_by": consent.by}
        with self._store.transaction():
            self._revisions.count(self.present(key).key, "origin")
            return self._update(key, "consent", consent_time=consent.time.timestamp(), **agreed)

    def erase(self, key: int, reason: str = "") -> None:
        """Destroy all that is held on a person. Their events stay, about nobody.

        `Gallery.sweep` tells whether another program kept the old bytes from leaving the files.
        """
        with self._store.transaction() as db:
            key = self.present(key).key
            db.execute("UPDATE events SET reason = '', score = NULL WHERE person = ?", [key])
            db.execute("DELETE FROM people WHERE key = ?", [key])
            self._revisions.count_erasure(key)
            self._events.record("erase", reason=reason)
            self._store.sweep_after_commit()

    def present(self, key: int) -> Person:
        """As `get`, for someone who must be there."""
        person = self.get(key)
        if person is None:
            raise InputError(f"that person is no longer in {self._store.name}")
        return person

    def write(self, person_id: str, enrolled: float, agreed: float, how: str, by: str) -> None:
        """A new row, or a new consent. Like `write_name`, it is not checked, counted or logged."""
        self._store.rows(
            "INSERT INTO people (key, id, enrolled, consent_time, consent_how, consent_by,"
            " seen_at_service) SELECT ?1, ?2, ?3, ?4, ?5, ?6, seconds FROM service WHERE true"
            " ON CONFLICT (key) DO UPDATE SET consent_time = ?4, consent_how = ?5, consent_by = ?6",
            [key_of(person_id), person_id, enrolled, agreed, how, by],
        )

    def write_name(self, key: int, name: str) -> None:
        folded = names.fold(name)
        self._store.rows("UPDATE names SET person = NULL WHERE person = ?", [key])  # blanks it
        row = [key, names.bucket(folded), name, folded]
        self._store.rows("INSERT INTO names VALUES (?, ?, ?, ?)", row)

    def _update(self, key: int, action: str, **columns: object) -> Person:
        with self._store.transaction() as db:
            db.table("people").update(self.present(key).key, columns)
            self._events.record(action, key)
            return self.present(key)

    def _set_name(self, key: int, name: str) -> None:
        name = names.tidy(name)
        holder = self.find(name)
        if holder and holder.key != key:
            raise InputError(f"{holder.name!r} is already enrolled: choose another name")
        self.write_name(key, name)
        self._revisions.count(key, "name")

    def _select(self, clause: str, *parameters: object) -> list[Person]:
        return [_person(row) for row in self._store.rows(SELECT + clause, parameters)]


def _person(row: tuple[Any, ...]) -> Person:
    key, person_id, name, enabled, first, last, enrolled, seen, how, by, agreed, templates = row
    return Person(
        key=key,
        id=person_id,
        name=name,
        enabled=bool(enabled),
        valid_from=first and date.fromisoformat(first),
        valid_until=last and date.fromisoformat(last),
        enrolled=moment(enrolled),
        last_seen=None if seen is None else moment(seen),
        consent=Consent(how, by, moment(agreed)),
        templates=templates,
    )
