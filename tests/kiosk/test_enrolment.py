from dataclasses import replace

import numpy as np
import pytest

from terminal.kiosk.view import Guidance, Phase, Stage, Turn
from tests.kiosk.footage import CONSENT, FIRST, NEWCOMER, STRANGER, empty, standing, turning


@pytest.fixture
def enrolment(door):
    return door.kiosk.start_enrolment("newcomer", CONSENT)


def untouched(door):
    return door.gallery.people.count() == 2 and door.logged() == []


def test_guided_turns_and_a_test_match_make_a_member(door, enrolment):
    views = []
    for frame in turning(NEWCOMER):
        assert enrolment.over or untouched(door)
        assert door.show([frame]) == []
        views.append(door.kiosk.view())
    progress = [view.enrolment.progress for view in views]
    assert progress == sorted(progress)
    assert {Guidance.TURN_LEFT, Guidance.TURN_UP, Guidance.TURN_DOWN} <= {v.guidance for v in views}
    assert Stage.TESTING in {view.enrolment.stage for view in views}
    assert (enrolment.stage, progress[-1], views[-1].enrolment.done) == (
        Stage.ENROLLED,
        1,
        set(Turn),
    )
    assert door.gallery.people.named("newcomer").consent.how == CONSENT.how
    door.kiosk.cancel_enrolment()
    assert door.show(turning(NEWCOMER)[-1:] * 6) == []
    assert door.show(empty(), standing(NEWCOMER)) == ["newcomer"]


def test_someone_who_cannot_turn_is_enrolled_all_the_same(door, enrolment):
    door.show(standing(NEWCOMER, 22))
    door.wait(12)
    door.show(standing(NEWCOMER, 15))
    assert enrolment.stage is Stage.ENROLLED


def test_cancelling_leaves_nothing(door, enrolment):
    door.show(standing(NEWCOMER, 22))
    door.kiosk.cancel_enrolment()
    door.show(standing(NEWCOMER), empty())
    assert door.kiosk.view().phase is Phase.IDLE
    assert untouched(door)


def test_a_member_is_refused_under_a_second_name(door, enrolment):
    door.show(standing(FIRST, 24))
    door.kiosk.end()
    assert enrolment.reason == "this face is already enrolled as 'first'"
    assert untouched(door)


@pytest.mark.parametrize(
    ("then", "reason"), [(lambda: standing(STRANGER), "someone else"), (empty, "left before")]
)
def test_the_name_cannot_pass_to_the_next_person(door, enrolment, then, reason):
    door.show(standing(NEWCOMER, 19), then(), standing(STRANGER))
    assert enrolment.stage is Stage.REFUSED
    assert reason in enrolment.reason
    assert untouched(door)


def test_a_failed_test_match_stores_nothing(door, enrolment, monkeypatch):
    limits = replace(door.kiosk.recogniser.thresholds(3), accept=np.inf)
    monkeypatch.setattr(door.kiosk.recogniser, "thresholds", lambda *_, **__: limits)
    door.show(standing(NEWCOMER, 24))
    door.kiosk.end()
    assert "test match failed" in enrolment.reason
    assert untouched(door)


def test_too_little_of_the_face_is_turned_down(door, enrolment):
    door.show(standing(NEWCOMER, 9))
    door.kiosk.end()
    assert enrolment.reason == "too few frames showed the face well"


def test_an_enrolment_that_nobody_comes_to_gives_way_to_visitors(door, enrolment):
    door.wait(16)
    door.show(empty())
    door.wait(16)
    door.show(empty())
    assert "no usable face" in enrolment.reason
    door.wait(31)
    assert door.show(empty(), standing(FIRST, 6)) == ["first"]
