"""Who may enter: the cards and PINs that a mode asks for, and each person's hours and dates."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from terminal.engine.decision import Decision
from terminal.gallery.cards import read_card
from terminal.gallery.credentials import PIN_LOCKOUT
from terminal.gallery.gallery import Gallery
from terminal.gallery.people import Person
from terminal.gallery.recogniser import Result
from terminal.kiosk.lockout import Lockout
from terminal.kiosk.pin import LONGEST_PAUSE
from terminal.kiosk.policy import Mode, Policy
from terminal.kiosk.view import Prompt
from terminal.scan import InputError

WAIT = 15.0  # seconds for a face to follow a card, or for a PIN to be typed
TRIES = 3  # at a PIN in one visit
UNKNOWN_CARD = Result(Decision.REJECT, "not recognised: unknown card")


@dataclass(frozen=True)
class Pending:
    """One factor is in, and the next is awaited."""

    person: Person
    since: float
    granted: Result | None = None
    """The result that the right PIN brings. None while it is a face that is awaited."""
    wrong_pins: int = 0


class Access:
    """A method that gives a Result has ended the visit, and None means that it goes on."""

    def __init__(self, gallery: Gallery, policy: Policy, clock: Callable[[], float]) -> None:
        self._gallery, self.policy, self._clock = gallery, policy, clock
        self._pending: Pending | None = None

    @property
    def claim(self) -> Person | None:
        """Whose card was presented, and so the one face to compare with."""
        return self._pending.person if self._pending and not self._pending.granted else None

    @property
    def prompt(self) -> Prompt | None:
        """What must be typed before any face is looked at."""
        if self._pending is None:
            return Prompt.CARD if self.policy.mode is Mode.CARD_AND_FACE else None
        if self._pending.granted:
            return Prompt.PIN_AGAIN if self._pending.wrong_pins else Prompt.PIN
        return None

    @property
    def wants_pin(self) -> bool:
        return self.prompt in (Prompt.PIN, Prompt.PIN_AGAIN)

    def bar(self, person: Person, moment: datetime) -> str | None:
        """The doorkeeper's rule. It reads afresh, since a PIN comes long after a face."""
        return self._gallery.bar(person.key, self.policy.local(moment))

    def repeats(self, line: str) -> bool:
        """Whether this is the card in hand again, as a reader gives it when a card lingers."""
        holder = self._holder(line) if self._pending else None
        return bool(holder and self._pending and holder.key == self._pending.person.key)

    def take_card(self, line: str) -> Result | None:
        self._pending = None
        if (holder := self._holder(line)) is None:
            return UNKNOWN_CARD
        if not holder.templates:
            return self._ask_pin(Result(Decision.ACCEPT, "card and PIN", recognised=holder))
        self._pending = Pending(holder, self._clock())
        return None

    def take_face(self, result: Result) -> Result | None:
        claim, self._pending = self.claim, None
        if result.person is None:
            return result
        if claim.key != result.person.key if claim else self.policy.mode is Mode.CARD_AND_FACE:
            return result.refused("no card was presented")
        if self.policy.mode is Mode.FACE_AND_PIN:
            return self._ask_pin(replace(result, reason="face and PIN"))
        return replace(result, reason="card and face") if claim else result

    def take_pin(self, line: str) -> Result | None:
        pending, self._pending = self._pending, None
        assert pending and pending.granted
        gallery, key = self._gallery, pending.person.key
        with gallery.transaction():
            lockout = Lockout(gallery.state, PIN_LOCKOUT.format(key), self._clock, LONGEST_PAUSE)
            if lockout.left():
                return pending.granted.refused("too many wrong PINs")
            lockout.fail()  # counted first, or pulling the plug would give free guesses
        if gallery.credentials.of(key).has_pin(line):
            lockout.clear()
            return pending.granted
        if pending.wrong_pins + 1 == TRIES or lockout.left():
            return pending.granted.refused("wrong PIN")
        self._pending = replace(pending, since=self._clock(), wrong_pins=pending.wrong_pins + 1)
        return None

    def lapse(self, *, now: bool = False) -> Result | None:
        """Ends a wait that is too long, or with `now` any wait."""
        pending = self._pending
        if pending is None or (not now and abs(self._clock() - pending.since) < WAIT):
            return None
        self._pending = None
        if pending.granted:
            return pending.granted.refused("wrong PIN" if pending.wrong_pins else "no PIN given")
        return Result(Decision.NO_FACE, "no face followed the card")

    def _ask_pin(self, granted: Result) -> Result | None:
        assert granted.person
        if self._gallery.credentials.of(granted.person.key).pin_hash is None:
            return granted.refused("they have no PIN")
        self._pending = Pending(granted.person, self._clock(), granted)
        return None

    def _holder(self, line: str) -> Person | None:
        try:
            card = read_card(line)
        except InputError:
            return None
        return self._gallery.credentials.holder(card)
