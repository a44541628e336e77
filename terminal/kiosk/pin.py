"""The PIN in front of the operator's screens."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from argon2 import PasswordHasher

from terminal.gallery.credentials import is_pin, vetted_pin
from terminal.gallery.gallery import Gallery
from terminal.kiosk.lockout import Lockout
from terminal.scan import InputError

HASH_KEY, LOCKOUT_KEY = "operator pin", "operator pin lockout"
LONGEST_PAUSE = 3600.0  # five guesses an hour take six weeks over half of all four-digit PINs
HOW_TO_SET = "No operator PIN is set. Set one on the command line with: faceterm pin"


@dataclass(frozen=True)
class Attempt:
    granted: bool
    message: str = ""
    """Why not."""


class OperatorPin:
    """Every call reads the gallery, so a PIN set by a command holds at once in a running kiosk."""

    def __init__(self, gallery: Gallery, clock: Callable[[], float] = time.time) -> None:
        self._gallery, self._clock = gallery, clock

    @property
    def is_set(self) -> bool:
        return self._gallery.state.get(HASH_KEY) is not None

    def set(self, pin: str) -> None:
        """Replaces any PIN, and ends its pause."""
        hashed = PasswordHasher().hash(vetted_pin(pin))
        with self._gallery.transaction():
            self._gallery.state.set(HASH_KEY, hashed)
            self._gallery.state.delete(LOCKOUT_KEY)
            self._gallery.events.record("pin", reason="the operator PIN was set")

    def remove(self) -> None:
        """Shuts the operator's screens until a PIN is set again."""
        with self._gallery.transaction():
            self._gallery.state.delete(HASH_KEY)
            self._gallery.events.record("pin", reason="the operator PIN was removed")

    def check(self, pin: str) -> Attempt:
        """Takes about a tenth of a second, by design."""
        try:
            return self._check(pin)
        except InputError as error:
            return Attempt(False, str(error))

    def _check(self, pin: str) -> Attempt:
        gallery = self._gallery
        with gallery.transaction():
            if (hashed := gallery.state.get(HASH_KEY)) is None:
                return Attempt(False, HOW_TO_SET)
            lockout = Lockout(gallery.state, LOCKOUT_KEY, self._clock, LONGEST_PAUSE)
            if left := lockout.left():
                return Attempt(False, _too_many(left))
            lockout.fail()  # counted first, or pulling the plug would give free guesses
        if not is_pin(hashed, pin):
            gallery.events.record("pin", reason="wrong operator PIN")
            return Attempt(False, _too_many(left) if (left := lockout.left()) else "Wrong PIN.")
        with gallery.transaction():
            lockout.clear()
            gallery.events.record("unlock", reason="the operator's screens were opened")
        return Attempt(True)


def _too_many(seconds: float) -> str:
    return f"Too many wrong PINs. Try again in {max(round(seconds), 1)} s."
