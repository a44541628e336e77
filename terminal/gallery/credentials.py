"""Each person's card, PIN and weekly hours."""

from __future__ import annotations

from dataclasses import astuple, dataclass, field, fields
from typing import TYPE_CHECKING

from terminal.gallery import names
from terminal.gallery.events import Events
from terminal.gallery.people import People, Person
from terminal.gallery.revisions import Revisions
from terminal.gallery.store import Store
from terminal.scan import InputError

if TYPE_CHECKING:
    from argon2 import PasswordHasher

SHORTEST_PIN, LONGEST_PIN = 4, 12
PIN_LOCKOUT = "pin lockout {}"  # in the state, by a person's key; the schema clears it too


@dataclass(frozen=True)
class Credentials:
    card: str | None = field(default=None, repr=False)
    """As `read_card` gives it."""
    pin_hash: str | None = field(default=None, repr=False)
    hours: str | None = None
    """Text for `read_hours`, or None for any time."""

    def has_pin(self, pin: str) -> bool:
        return self.pin_hash is not None and is_pin(self.pin_hash, pin)


def vetted_pin(pin: str) -> str:
    if not (pin.isascii() and pin.isdigit() and SHORTEST_PIN <= len(pin) <= LONGEST_PIN):
        digits = f"{SHORTEST_PIN} to {LONGEST_PIN} digits"
        raise InputError(f"a PIN is {digits}, so that a keypad can type it")
    return pin


def hash_pin(pin: str) -> str:
    return _hasher().hash(vetted_pin(pin))


def is_pin(hashed: str, pin: str) -> bool:
    from argon2.exceptions import InvalidHashError, VerificationError

    try:
        return _hasher().verify(hashed, pin.encode(errors="replace"))
    except (VerificationError, InvalidHashError):
        return False


def _hasher() -> PasswordHasher:
    from argon2 import PasswordHasher

    # OWASP's least for Argon2id, since a PIN is checked between two frames.
    return PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Keyring:
    """Every call reads the gallery, so a change holds at once in a running kiosk."""

    def __init__(self, store: Store, people: People, events: Events) -> None:
        self._store, self._people, self._events = store, people, events

    def of(self, key: int) -> Credentials:
        sql = "SELECT card, pin_hash, hours FROM credentials WHERE person = ?"
        return Credentials(*next(iter(self._store.rows(sql, [key])), ()))

    def holder(self, card: str) -> Person | None:
        """Nobody, if two terminals that were cut off from each other gave it to two people."""
        holders = self._holders(card)
        return holders[0] if len(holders) == 1 else None

    def set(self, key: int, new: Credentials) -> None:
        """Replaces all three, and ends any pause on their PIN. A card has one holder."""
        with self._store.transaction():
            key, old = self._people.present(key).key, self.of(key)
            if new == old:
                return
            if new.card and new.card != old.card and (held := self._holders(new.card)):
                raise InputError(f"that card belongs to {held[0].name!r}: take it from them first")
            self.write(key, new)
            for part, was, now in zip(fields(new), astuple(old), astuple(new), strict=True):
                if now != was:
                    Revisions(self._store).count(key, part.name)
                    what = part.name.removesuffix("_hash")
                    self._events.record("access", key, f"{what} {'set' if now else 'removed'}")

    def write(self, key: int, new: Credentials) -> None:
        """The row alone: not checked, counted or logged."""
        self._store.rows("UPDATE credentials SET person = NULL WHERE person = ?", [key])  # blanks
        row = [key, new.card and names.bucket(new.card), *astuple(new)]
        self._store.rows("INSERT INTO credentials VALUES (?, ?, ?, ?, ?)", row)

    def _holders(self, card: str) -> list[Person]:
        sql = "SELECT person FROM credentials WHERE bucket = ? AND card = ?"
        rows = self._store.rows(sql, [names.bucket(card), card])
        return [person for (key,) in rows if (person := self._people.get(key))]
