"""A gallery as records: reading a person out of it, and merging in what another terminal sent."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields

from terminal.fleet.parcel import Parcel
from terminal.fleet.record import ERASED, UNKNOWN, UNTOUCHED, Part, Record, merge
from terminal.gallery.credentials import Credentials
from terminal.gallery.gallery import Gallery
from terminal.gallery.revisions import DISABLED, FACE, SEEN, Revisions, marks
from terminal.gallery.templates import Packed

CREDENTIALS = [part.name for part in fields(Credentials)]
VALUES = ["name", "valid_from", "valid_until", *CREDENTIALS]
ORIGIN = "origin"  # one part: the id, the time of enrolment and the consent
SELECT = f"""
SELECT id, enrolled, consent_time, consent_how, consent_by, {", ".join(VALUES)}
FROM people JOIN names ON names.person = key LEFT JOIN credentials ON credentials.person = key
WHERE key = ?
"""
# What the log calls a change to each kind of part.
WORDS = {
    "origin": "consent",
    "name": "name",
    "valid_from": "dates",
    "valid_until": "dates",
    "card": "card",
    "pin_hash": "PIN",
    "hours": "hours",
    "face": "templates",
    "twin": "flag",
}


class Replica:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery, self._store = gallery, gallery.store
        self._revisions = Revisions(gallery.store)

    def record(self, key: int) -> Record:
        rows = self._store.rows(SELECT, [key])
        if not rows:
            return ERASED if self._revisions.is_erased(key) else UNKNOWN
        origin, values = rows[0][: -len(VALUES)], rows[0][-len(VALUES) :]
        held = dict(zip(VALUES, values, strict=True)) | {ORIGIN: json.dumps(origin)}
        revisions = self._revisions.of(key)
        parts = {name: Part(revisions.get(name, 0), held.get(name)) for name in [*held, *revisions]}
        return Record({name: part for name, part in parts.items() if part != UNTOUCHED})

    def parcel(self, key: int) -> Parcel:
        templates = self._gallery.templates
        with self._store.snapshot():
            return Parcel(self.record(key), {id: templates.packed(id) for id in templates.of(key)})

    def take(self, key: int, parcel: Parcel) -> tuple[bool, bool]:
        """Merge it in. Gives whether that changed the person, and whether it told all we know."""
        with self._gallery.transaction():
            ours = self.record(key)
            merged = merge(ours, parcel.record)
            if merged != ours and merged.erased:
                self._erase(key)
            elif merged != ours:
                self._write(key, ours, merged, parcel.templates)
        return merged != ours, merged == parcel.record

    def _erase(self, key: int) -> None:
        if self._gallery.people.get(key):
            self._gallery.people.erase(key, "at another terminal")
        else:
            self._revisions.count_erasure(key)

    def _write(self, key: int, old: Record, new: Record, templates: Mapping[int, Packed]) -> None:
        gallery = self._gallery
        changed = {name: part.revision for name, part in new.parts.items() if part != old[name]}
        if ORIGIN in changed:
            gallery.people.write(*json.loads(new[ORIGIN].value or ""))
        if "name" in changed:
            gallery.people.write_name(key, new["name"].value or "")
        if changed.keys() & CREDENTIALS:
            gallery.credentials.write(key, Credentials(*(new[name].value for name in CREDENTIALS)))
        days = new["valid_from"].value, new["valid_until"].value
        self._store.rows(
            "UPDATE people SET enabled = ?, valid_from = ?, valid_until = ?, seen_at_service ="
            " iif(?, (SELECT seconds FROM service), seen_at_service) WHERE key = ?",
            [_enabled(new), *days, SEEN in changed, key],
        )
        held, wanted = _faces(old), _faces(new)
        for template in held - wanted:
            gallery.templates.destroy(template)
        for template in sorted(wanted - held, key=lambda each: templates[each].enrolled):
            gallery.templates.write(template, key, templates[template], "fleet")
        self._revisions.put(key, changed)
        gallery.flags.look_at(key)
        if news := _news(old, new, changed):
            gallery.events.record("sync", key, news)


def _enabled(record: Record) -> bool:
    return not marks(record.revisions, DISABLED)


def _faces(record: Record) -> set[int]:
    return {int(mark.removeprefix(FACE)) for mark in marks(record.revisions, FACE)}


def _news(old: Record, new: Record, changed: Iterable[str]) -> str:
    """For the log, so it holds no value."""
    if old == UNKNOWN:
        return "added"
    words = sorted({WORDS[kind] for name in changed if (kind := name.split()[0]) in WORDS})
    news = [f"changed {', '.join(words)}"] if words else []
    if _enabled(old) != _enabled(new):
        news.append("enabled" if _enabled(new) else "disabled")
    return "; ".join(news)
