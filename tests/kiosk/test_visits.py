from dataclasses import replace

import numpy as np
import pytest

from terminal.capture.simulation import acts
from terminal.engine.decision import Decision, Thresholds
from terminal.gallery.recogniser import Result
from terminal.kiosk.rehearsal import rehearse
from terminal.kiosk.view import Guidance, Phase
from tests.kiosk.footage import (
    FIRST,
    NEWCOMER,
    SECOND,
    STRANGER,
    empty,
    film,
    holding,
    said,
    standing,
    together,
)


def test_a_member_is_let_in_at_a_glance_and_only_once(door):
    assert door.show(empty(), standing(FIRST, 6)) == ["first"]
    assert door.outcomes[0].seconds <= 0.3
    assert door.kiosk.view().outcome is door.outcomes[0]
    assert door.show(standing(FIRST, 100)) == []
    assert door.kiosk.view().guidance is Guidance.STEP_AWAY
    assert door.show(empty()) == []
    assert door.logged() == ["accept"]


def test_walking_up_and_turning_to_leave_is_one_visit(door):
    assert door.show(film(acts.visit(SECOND, 0.5), walks=True), empty()) == ["second"]


def test_turning_away_and_back_is_no_new_visit(door):
    away = holding("back_of_head", 20)
    assert door.show(standing(FIRST), away, standing(FIRST), empty()) == ["first"]


def test_a_change_of_expression_does_not_open_the_door_twice(door):
    smiling = standing(acts.Visitor(FIRST, "smile"))
    assert door.show(standing(FIRST), smiling, standing(FIRST), empty()) == ["first"]


def test_blank_frames_are_not_a_departure(door):
    blank = [replace(frame, depth=np.zeros_like(frame.depth)) for frame in empty(5)]
    assert door.show(standing(FIRST), blank, standing(FIRST)) == ["first"]


@pytest.mark.parametrize("stamped", [False, True])
def test_joined_bursts_give_one_decision_each(recogniser, stamped):
    bursts = [
        standing(FIRST),
        standing(FIRST),
        standing(STRANGER),
        holding("ball"),
        standing(SECOND),
    ]
    frames = [frame for burst in bursts for frame in burst + empty(1)]
    frames = frames if stamped else [replace(frame, time=0.0) for frame in frames]
    assert said(rehearse(recogniser, frames)) == ["first", "first", "reject", "no_face", "second"]


@pytest.mark.parametrize("length", [12, 13, 14])
def test_bursts_with_nothing_between_give_one_decision_each(recogniser, length):
    people = FIRST, STRANGER, SECOND, NEWCOMER, FIRST
    frames = [frame for who in people for frame in standing(who, length)]
    assert said(rehearse(recogniser, frames)) == ["first", "reject", "second", "reject", "first"]


def test_a_look_alike_who_comes_next_is_heard(door, monkeypatch):
    assert door.show(standing(FIRST)) == ["first"]
    monkeypatch.setattr("terminal.kiosk.continuity.odds", lambda *_: 2.0)
    assert door.show(standing(SECOND, 12, offset=(30, 0, 0))) == ["second"]


def test_one_odd_glimpse_does_not_end_a_visit(door, monkeypatch):
    told = iter([-50.0, -50.0])  # against the first glimpse, and against a recent one
    monkeypatch.setattr("terminal.kiosk.continuity.odds", lambda *_: next(told, 20.0))
    assert door.show(standing(STRANGER, 40), empty()) == ["reject"]
    assert door.outcomes[0].reason == "not recognised"


def test_a_member_taken_for_someone_new_is_not_answered_again(door, monkeypatch):
    assert door.show(standing(FIRST)) == ["first"]
    monkeypatch.setattr("terminal.kiosk.continuity.odds", lambda *_: -50.0)
    assert door.show(standing(FIRST, 24), empty()) == []
    assert door.kiosk.view().outcome is door.outcomes[0]


@pytest.mark.parametrize("count", [1, 2, 6])
def test_a_short_recording_ends_with_its_visit_decided(recogniser, count):
    assert said(rehearse(recogniser, standing(FIRST, count))) == ["first"]
    assert said(rehearse(recogniser, standing(STRANGER, count))) == ["reject"]
    assert said(rehearse(recogniser, holding("flat_print", count))) == ["no_face"]
    assert said(rehearse(recogniser, empty(count))) == []


def test_a_print_is_answered_once_after_three_seconds(door):
    assert door.show(holding("print_with_nose", 85)) == []
    assert door.kiosk.view().guidance is Guidance.UNCOVER
    assert door.show(holding("print_with_nose", 40), empty()) == ["no_face"]


def test_a_near_wall_is_not_a_visitor_and_hides_none(door):
    def walled(frames):
        return [replace(f, depth=np.minimum(f.depth, np.float32(900))) for f in frames]

    assert door.show(walled(empty(100))) == []
    assert door.show(*map(walled, (standing(FIRST), empty(), standing(FIRST)))) == ["first"] * 2


def test_a_thing_left_at_the_door_becomes_part_of_the_room(door):
    assert door.show(holding("ball", 6)) == []
    door.wait(11)
    assert door.show(holding("ball", 30)) == ["no_face"]
    assert door.kiosk.view().outcome
    door.wait(4)
    assert door.show(holding("ball", 6)) == []
    assert door.kiosk.view().guidance is Guidance.STEP_UP


@pytest.mark.parametrize("frames", [1, 2])
def test_a_stranger_cannot_finish_what_a_member_began(door, frames):
    swapped = film(acts.swap(FIRST, STRANGER, (frames - 0.5) / 30, 0.6))
    assert set(door.show(swapped, empty())) == {"reject"}


def test_people_who_swap_in_place_each_get_their_own_decision(door):
    assert door.show(film(acts.swap(FIRST, STRANGER, 0.33, 0.7)), empty()) == ["first", "reject"]
    assert door.show(film(acts.swap(STRANGER, SECOND, 0.43, 0.5)), empty()) == ["reject", "second"]


def test_two_at_once_are_asked_to_take_turns(door):
    assert door.show(together(120)) == []
    assert door.kiosk.view().guidance is Guidance.ALONE
    assert door.show(standing(FIRST), empty()) == ["first"]
    assert door.show(together(), empty()) == ["reject"]
    assert "more than one face" in door.outcomes[-1].reason


def test_people_passing_are_ignored(door):
    def crossing(behind):
        def cast(time):
            return [acts.Stance(acts.Visitor(SECOND), (1000 * time - 300, -60, behind))]

        return acts.Act("crossing", 0.6, cast)

    assert door.show(film(crossing(250)), empty()) == []
    behind, member = crossing(900), acts.visit(FIRST)
    both = replace(behind, cast=lambda time: member.cast(time) + behind.cast(time))
    assert door.show(film(both), empty()) == ["first"]


def test_a_doubtful_visit_gets_a_few_looks_and_ends_as_a_rejection(door, monkeypatch):
    looks_allowed_for = []

    def unsure(_, top, looks):
        looks_allowed_for.append(looks)
        return Result(Decision.UNSURE, "close, but not close enough", (), Thresholds(4, 3))

    monkeypatch.setattr(door.kiosk.recogniser, "identify", unsure)
    assert door.show(standing(STRANGER, 85)) == []
    assert door.kiosk.view().phase is Phase.LOOKING
    assert door.kiosk.view().guidance is Guidance.RELAX
    assert door.show(standing(STRANGER, 25)) == ["reject"]
    assert door.outcomes[0].reason == "close, but not close enough"
    assert len(looks_allowed_for) == 6
    assert sum(1 / looks for looks in looks_allowed_for) == pytest.approx(1)


@pytest.mark.parametrize("count", [1, 6, 7])
def test_the_last_look_at_a_recording_spends_what_is_left(recogniser, monkeypatch, count):
    shares = []

    def unsure(_, top, looks):
        shares.append(1 / looks)
        return Result(Decision.UNSURE, "close, but not close enough", (), Thresholds(4, 3))

    monkeypatch.setattr(recogniser, "identify", unsure)
    assert said(rehearse(recogniser, standing(STRANGER, count))) == ["reject"]
    assert sum(shares) == pytest.approx(1)


def test_a_change_to_the_gallery_holds_from_the_next_decision(door):
    first, second = (door.gallery.people.named(name) for name in ("first", "second"))
    assert door.show(standing(FIRST), empty()) == ["first"]
    door.gallery.people.set_enabled(first.key, False)
    door.gallery.people.erase(second.key)
    assert door.show(standing(FIRST), empty(), standing(SECOND), empty()) == ["reject"] * 2
    assert door.outcomes[1].reason == "not allowed: disabled"
    assert [o.recognised and o.recognised.name for o in door.outcomes[1:]] == ["first", None]


def test_the_explanation_lays_the_visitor_over_the_best_candidate(door):
    door.show(standing(FIRST), empty())
    member = door.kiosk.explanation
    door.show(standing(STRANGER), empty())
    stranger = door.kiosk.explanation
    assert member.candidates[0].score >= member.thresholds.accept > stranger.candidates[0].score
    close, far = (np.nanmedian(abs(e.comparison().differences)) for e in (member, stranger))
    assert close < 1
    assert far > 1.5 * close
