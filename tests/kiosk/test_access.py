from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

import pytest

from terminal.gallery.gallery import Gallery
from terminal.gallery.terms import read_terms
from terminal.kiosk.access import WAIT
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.policy import Mode, Policy
from terminal.kiosk.view import Prompt
from terminal.scan import FRAME_RATE
from tests.kiosk.footage import FIRST, SECOND, STRANGER, empty, standing, with_members

ADA, BEN = FIRST, SECOND
MONDAY_NOON = datetime(2030, 1, 7, 12, tzinfo=UTC).timestamp()


@cache
def terms(card, pin):
    return read_terms(card=card, pin=pin)


class Door:
    """Ada and Ben have faces, and Cy declined. Each has a card, and all but Ben a PIN."""

    def __init__(self, mode=Mode.FACE, zone="UTC"):
        self.gallery, self.policy, self.time = Gallery.in_memory(), Policy(mode, zone), MONDAY_NOON
        self.recogniser, self.said = with_members(self.gallery), []
        for old, new in {"first": "Ada", "second": "Ben"}.items():
            self.gallery.people.rename(self.key(old), new)
        self.gallery.people.add("Cy")
        held = {"Ada": ("1001", "0420"), "Ben": ("1002", None), "Cy": ("1003", "007007")}
        for name, each in held.items():
            terms(*each).apply(self.gallery, self.key(name))
        self.restart()

    def restart(self):
        self.kiosk = Kiosk(self.recogniser, lambda: self.time, policy=self.policy)
        self.kiosk.doorkeeper.listeners.append(
            lambda each: self.said.append(each.person.name if each.person else each.reason)
        )

    def key(self, name):
        return self.gallery.people.named(name).key

    def meets(self, *steps):
        """Text is typed, a float is a wait, None an empty room and a number someone's face."""
        self.said.clear()
        for step in steps:
            if isinstance(step, str):
                self.kiosk.enter(step)
            elif isinstance(step, float):
                self.time += step
            else:
                for frame in empty(3) if step is None else standing(step, 12):
                    self.time += 1 / FRAME_RATE
                    self.kiosk.see(replace(frame, time=self.time))
        return self.said


def test_by_default_a_face_is_enough():
    assert Door().meets(ADA) == ["Ada"]


def test_a_card_must_come_with_its_holders_face():
    door = Door(Mode.CARD_AND_FACE)
    assert door.meets(ADA) == []
    assert door.kiosk.view().prompt is Prompt.CARD
    assert door.meets("0000001001", "1001", ADA, None) == ["Ada"]
    assert door.meets(ADA, None) == []
    assert door.meets("1001", BEN, None) == ["not recognised"]
    assert door.meets("1001", STRANGER, None) == ["not recognised"]
    assert door.meets("999", "hello", ADA) == ["not recognised: unknown card"] * 2


def test_a_card_does_not_wait_for_ever():
    door = Door(Mode.CARD_AND_FACE)
    assert door.meets("1001", WAIT + 1, ADA) == ["no face followed the card"]


def test_a_face_must_come_with_its_own_pin():
    door = Door(Mode.FACE_AND_PIN)
    assert door.meets(ADA) == []
    assert door.kiosk.view().prompt is Prompt.PIN
    assert door.meets("007007") == []
    assert door.kiosk.view().prompt is Prompt.PIN_AGAIN
    assert door.meets("0420", ADA, None) == ["Ada"]
    assert door.meets(ADA, "420", "00420", "1234", None) == ["not allowed: wrong PIN"]
    assert door.meets(ADA, WAIT + 1, None) == ["not allowed: no PIN given"]
    assert door.meets(BEN) == ["not allowed: they have no PIN"]


@pytest.mark.parametrize("mode", Mode)
def test_someone_with_no_face_enters_by_card_and_pin_and_nobody_else_does(mode):
    door = Door(mode)
    assert door.meets("1003", STRANGER, "007007", STRANGER, None) == ["Cy"]
    assert door.meets("1001", "0420") == ["not recognised: unknown card"]


def test_guessing_a_pin_is_paused_through_other_entries_and_a_restart():
    door = Door()
    assert door.meets("1003", "1111", "2222", "3333") == ["not allowed: wrong PIN"]
    assert door.meets(ADA, None, "1003", "4444", "5555") == ["Ada", "not allowed: wrong PIN"]
    door.restart()
    assert door.meets("1003", "007007") == ["not allowed: too many wrong PINs"]
    assert door.meets(31.0, "1003", "007007") == ["Cy"]


def test_guessing_cards_pauses_the_door():
    door = Door()
    assert len(door.meets(*"123456", "1003", "007007")) == 5


@pytest.mark.parametrize("change", ["disable", "erase"])
def test_someone_barred_while_typing_stays_out(change):
    door = Door()
    door.meets("1003")
    if change == "erase":
        door.gallery.people.erase(door.key("Cy"))
    else:
        door.gallery.people.set_enabled(door.key("Cy"), False)
    assert door.meets("007007", WAIT + 1, None)[0].startswith("not allowed")


def test_hours_are_the_sites_and_the_log_tells_barred_from_unknown():
    door = Door(zone="Asia/Tokyo")
    read_terms(hours="Mon-Fri 08:00-18:00").apply(door.gallery, door.key("Ada"))
    door.meets(ADA, None, STRANGER, None, 12 * 3600.0, ADA)
    assert [(e.kind, e.person, e.reason) for e in reversed(door.gallery.events.latest(3))] == [
        ("reject", "Ada", "not allowed: outside their hours"),
        ("reject", None, "not recognised"),
        ("accept", "Ada", "recognised"),
    ]


def test_the_last_day_ends_at_the_sites_midnight():
    door = Door(zone="Pacific/Auckland")
    read_terms(valid_until="2030-01-07").apply(door.gallery, door.key("Cy"))
    assert door.meets("1003", "007007") == ["not allowed: expired"]
    assert door.meets(-3601.0, "1003", "007007") == ["Cy"]


@pytest.mark.parametrize("zone", ["Mars/Olympus", "", "Europe", "../zone"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(ValueError, match="no time zone"):
        Policy(time_zone=zone)
