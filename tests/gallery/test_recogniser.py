from dataclasses import replace
from datetime import datetime

import pytest

from terminal.engine.model import load_model
from terminal.gallery.gallery import Gallery
from terminal.gallery.people import Consent
from terminal.gallery.recogniser import Recogniser, RefusedError
from terminal.gallery.terms import read_terms
from tests.engine.sitters import surface

CONSENT = Consent("simulated", "a test")
NAMES = ("Ada", "Ben", "Cem", "Dee", "Eli", "Fay")
STRANGER = 9


@pytest.fixture
def recogniser(gallery):
    recogniser = Recogniser(gallery)
    for who, name in enumerate(NAMES):
        recogniser.enrol(name, surface(who), CONSENT)
    return recogniser


def test_an_empty_gallery_and_a_gallery_of_one_reject_a_stranger(gallery):
    recogniser = Recogniser(gallery)
    assert recogniser.identify(surface(STRANGER)).decision == "reject"
    recogniser.enrol("Ada", surface(0), CONSENT)
    assert recogniser.identify(surface(STRANGER)).decision == "reject"
    assert recogniser.identify(surface(0, 1)).person.name == "Ada"


def test_a_face_has_one_name_and_a_name_one_face(recogniser):
    with pytest.raises(RefusedError, match="already enrolled as 'Ada'"):
        recogniser.enrol("Zed", surface(0, 1), CONSENT)
    with pytest.raises(RefusedError, match="does not match"):
        recogniser.enrol("Ada", surface(STRANGER), CONSENT)
    assert recogniser.enrol("ADA", surface(0, 1), CONSENT)[1]
    assert not recogniser.enrol("Ada", surface(0, 1), CONSENT)[1]


def test_two_people_who_both_pass_make_it_unsure(recogniser):
    recogniser.enrol("Twin", surface(0, 1), CONSENT, force=True)
    result = recogniser.identify(surface(0, 2))
    assert (result.decision, result.person) == ("unsure", None)


def test_another_process_s_change_holds_from_the_next_decision(recogniser, tmp_path):
    assert recogniser.identify(surface(0, 1)).person.name == "Ada"
    with Gallery.open(tmp_path / "gallery.db") as other:
        other.people.set_enabled(other.people.named("Ada").key, False)
        other.people.erase(other.people.named("Ben").key)
    disabled, erased = (recogniser.identify(surface(who, 1)) for who in (0, 1))
    assert (disabled.person, disabled.recognised.name) == (None, "Ada")
    assert (erased.person, erased.recognised) == (None, None)


@pytest.mark.parametrize(("hour", "decision"), [(9, "accept"), (19, "reject")])
def test_weekly_hours_hold_in_the_library_too(recogniser, gallery, hour, decision):
    read_terms(hours="Mon-Fri 08:00-18:00").apply(gallery, gallery.people.named("Ada").key)
    timed = Recogniser(gallery, now=lambda: datetime(2030, 1, 7, hour))
    assert timed.identify(surface(0, 1)).decision == decision


@pytest.mark.parametrize("read_only", [False, True])
def test_a_new_model_needs_nobody_to_enrol_again(recogniser, tmp_path, read_only):
    with (tmp_path / "negated.npz").open("wb") as file:  # every stored code is now wrong
        replace(load_model(), basis=-load_model().basis).save(file)
    with Gallery.open(tmp_path / "gallery.db", read_only=read_only) as gallery:
        for model in (tmp_path / "negated.npz", None):
            swapped = Recogniser(gallery, model=model)
            assert swapped.identify(surface(2, 1)).person.name == "Cem"
            assert swapped.identify(surface(STRANGER)).person is None
