"""Changing the terms on which someone may enter, from the text that an operator gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

from terminal.gallery.cards import read_card
from terminal.gallery.credentials import Credentials, hash_pin
from terminal.gallery.gallery import Gallery
from terminal.gallery.hours import read_hours
from terminal.gallery.people import Person
from terminal.gallery.times import read_date

NOTHING = ("", "none")
# Not "none" or "never", which could as well mean no hour at all.
ANY_TIME = ("", "always", "any", "anytime", "any time", "24/7")
NO_START, NO_END = (*NOTHING, "always"), (*NOTHING, "always", "never")


@dataclass(frozen=True)
class Terms:
    """Only what is to change, by the name of its field in Credentials or Person."""

    changes: Mapping[str, Any]

    def apply(self, gallery: Gallery, key: int) -> Person:
        """All or nothing."""
        mine = {part.name for part in fields(Credentials)} & self.changes.keys()
        with gallery.transaction():
            person, held = gallery.people.present(key), gallery.credentials.of(key)
            gallery.credentials.set(key, replace(held, **{n: self.changes[n] for n in mine}))
            first = self.changes.get("valid_from", person.valid_from)
            last = self.changes.get("valid_until", person.valid_until)
            if (first, last) == (person.valid_from, person.valid_until):
                return person
            return gallery.people.set_dates(key, first, last)


def read_terms(
    *,
    card: str | None = None,
    pin: str | None = None,
    hours: str | None = None,
    valid_from: str | None = None,
    valid_until: str | None = None,
    read_day: Callable[[str], date] = read_date,
) -> Terms:
    """None leaves a thing as it is, and empty text removes it. Raises InputError."""
    given: dict[str, tuple[str | None, Callable[[str], object], tuple[str, ...]]] = {
        "card": (card, read_card, NOTHING),
        "hours": (hours, lambda text: str(read_hours(text)), ANY_TIME),
        "valid_from": (valid_from, read_day, NO_START),
        "valid_until": (valid_until, read_day, NO_END),
        "pin_hash": (pin, hash_pin, NOTHING),
    }
    return Terms(
        {
            name: None if text.strip().lower() in removals else read(text.strip())
            for name, (text, read, removals) in given.items()
            if text is not None
        }
    )
