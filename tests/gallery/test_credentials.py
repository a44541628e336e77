import json
import random
import re
from datetime import date

import pytest

from terminal.gallery.cards import read_card
from terminal.gallery.credentials import PIN_LOCKOUT, Credentials
from terminal.gallery.dossier import holdings
from terminal.gallery.terms import read_terms
from terminal.scan import InputError
from tests.gallery.sample import CONSENT, surface
from tests.gallery.test_privacy import on_disk

CARDS = {
    "8106542": ["0008106542", " 8 106 542", "8,106,542", "8106542.0", "123,45614", ";8106542?"],
    "4A1B2C3": ["04a1b2c3", "04:A1:B2:C3", "04 a1 b2 c3", "0x04A1B2C3"],
    "65538": ["1:2"],
    "12E45678": ["12e45678"],
}


@pytest.mark.parametrize(("meant", "typed"), [(k, t) for k, v in CARDS.items() for t in v])
def test_a_card_has_one_number_however_it_is_written(meant, typed):
    assert read_card(typed) == meant


@pytest.mark.parametrize("text", ["1.23457E+15", "1E+15", "0000", "n/a", "12-34", "1" * 41, "١٢"])
def test_what_is_no_card_number_is_refused_without_being_quoted(text):
    with pytest.raises(InputError) as refusal:
        read_card(text)
    assert text not in str(refusal.value)


@pytest.fixture
def ada(gallery):
    key = gallery.people.add("Ada", CONSENT).key
    read_terms(card="0077123456", pin="0420", hours="Sat 9-13").apply(gallery, key)
    return key


def test_a_pin_is_exact_and_is_kept_only_as_a_salted_hash(gallery, ada):
    held = gallery.credentials.of(ada)
    assert [pin for pin in ("0420", "420", "00420", "", "\udc80") if held.has_pin(pin)] == ["0420"]
    assert held.pin_hash.startswith("$argon2id$")
    assert held.pin_hash != read_terms(pin="0420").changes["pin_hash"]
    assert not Credentials().has_pin("")


def test_only_what_is_given_changes(gallery, ada):
    person = read_terms(pin="none", valid_until="31.12.2030").apply(gallery, ada)
    assert gallery.credentials.of(ada) == Credentials("77123456", None, "Sat 09:00-13:00")
    assert person.valid_until == date(2030, 12, 31)
    assert [event.reason for event in gallery.events.latest(2)] == ["", "pin removed"]


def test_a_card_has_one_holder_and_a_refusal_changes_nothing(gallery, ada):
    ben = gallery.people.add("Ben", CONSENT).key
    with pytest.raises(InputError, match="belongs to 'Ada'"):
        read_terms(card="77123456").apply(gallery, ben)
    with pytest.raises(InputError, match="before the first"):
        read_terms(card="5", valid_from="2030-01-02", valid_until="2030-01-01").apply(gallery, ben)
    assert gallery.credentials.of(ben) == Credentials()
    read_terms(card="").apply(gallery, ada)
    read_terms(card="77123456").apply(gallery, ben)
    assert gallery.credentials.holder("77123456").name == "Ben"


def test_whoever_enrols_a_face_after_all_has_that_consent_recorded(gallery):
    gallery.people.add("Cy")
    assert gallery.enrol("Cy", surface(1), CONSENT)[0].consent.how == CONSENT.how


def test_a_dossier_lists_them_but_never_the_hash(gallery, ada):
    held = holdings(gallery.store, ada)
    assert held["credentials"] == [
        {"card": "77123456", "pin_hash": True, "hours": "Sat 09:00-13:00"}
    ]
    assert "argon2" not in json.dumps(held)


def test_a_dossier_lists_their_wrong_pins(gallery, ada):
    assert "pin_lockout" not in holdings(gallery.store, ada)
    gallery.state.set(PIN_LOCKOUT.format(ada), (2, 0.0))
    assert holdings(gallery.store, ada)["pin_lockout"] == [{"wrong_pins": 2, "until": None}]


def test_erasing_leaves_no_byte_of_them(gallery, ada):
    gallery.state.set(PIN_LOCKOUT.format(ada), (1, 0.0))
    traces = [b"77123456", b"$argon2id$", b"Sat 09:00", b"pin lockout %d" % ada]
    assert all(trace in on_disk() for trace in traces)
    gallery.people.erase(ada)
    assert not any(trace in on_disk() for trace in traces)


def test_no_old_card_outlives_much_coming_and_going(gallery):
    rng, cards = random.Random(1), {}
    with gallery.transaction():
        keys = [gallery.people.add(f"P{number}", CONSENT).key for number in range(400)]
        for key in keys + rng.sample(keys, 200):
            cards[key] = f"CAFE{rng.getrandbits(48):012X}"
            gallery.credentials.set(key, Credentials(cards[key], "x" * rng.randrange(200)))
        for key in rng.sample(keys, 300):
            gallery.people.erase(key)
            del cards[key]
    assert set(re.findall("CAFE[0-9A-F]{12}", on_disk().decode("latin-1"))) == set(cards.values())
