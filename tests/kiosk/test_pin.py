import pytest
from argon2 import PasswordHasher, profiles

from terminal.gallery.gallery import Gallery
from terminal.kiosk.pin import HASH_KEY, OperatorPin
from terminal.scan import InputError


@pytest.fixture
def gallery(monkeypatch):
    cheap = PasswordHasher.from_parameters(profiles.CHEAPEST)
    monkeypatch.setattr("terminal.kiosk.pin.PasswordHasher", lambda: cheap)
    with Gallery.in_memory() as gallery:
        yield gallery


def test_with_no_pin_nothing_opens_and_the_remedy_is_given(gallery):
    attempt = OperatorPin(gallery).check("")
    assert not attempt.granted
    assert "faceterm pin" in attempt.message


def test_only_the_pin_opens_and_only_its_hash_is_kept(gallery):
    pin = OperatorPin(gallery)
    pin.set("80417")
    assert [pin.check(guess).granted for guess in ("8041", "", "80417")] == [False, False, True]
    assert gallery.state.get(HASH_KEY).startswith("$argon2id$")
    assert [event.kind for event in gallery.events.read()] == ["pin", "pin", "pin", "unlock"]
    pin.remove()
    assert not pin.check("80417").granted


def test_guessing_is_slowed_ever_more_across_restarts(gallery):
    def check(guess, now):
        return OperatorPin(gallery, lambda: now).check(guess)

    OperatorPin(gallery).set("80417")
    for start, pause in ((1000, 30), (2000, 60)):
        assert [check("0000", start).message for _ in range(5)][3:] == [
            "Wrong PIN.",
            f"Too many wrong PINs. Try again in {pause} s.",
        ]
        assert not check("80417", start + pause - 1).granted
    assert check("80417", 2061).granted


def test_a_pause_ends_on_time_after_the_clock_is_set_back(gallery):
    OperatorPin(gallery).set("80417")
    for _ in range(5):
        OperatorPin(gallery, lambda: 1e9).check("0000")
    assert not OperatorPin(gallery, lambda: 100).check("80417").granted
    assert OperatorPin(gallery, lambda: 131).check("80417").granted


def test_setting_a_new_pin_ends_a_pause(gallery):
    pin = OperatorPin(gallery)
    pin.set("80417")
    for _ in range(5):
        pin.check("0000")
    pin.set("5521")
    assert pin.check("5521").granted


@pytest.mark.parametrize("text", ["", "123", "12ab", "1" * 13, "١٢٣٤"])
def test_a_pin_that_a_keypad_cannot_type_is_refused(gallery, text):
    with pytest.raises(InputError, match="4 to 12 digits"):
        OperatorPin(gallery).set(text)
