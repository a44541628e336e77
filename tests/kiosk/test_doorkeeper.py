import pytest

from terminal.kiosk.view import Phase
from terminal.scan import InputError
from tests.kiosk.footage import FIRST, SECOND, Door, empty, holding, standing


def fail(*_, **__):
    raise InputError("the disk is full")


def failed_visits(count):
    return (holding("ball", 5) + empty()) * count


def test_a_rule_can_refuse_someone_who_is_recognised(door):
    door.kiosk.doorkeeper.rules.append(lambda who, _: "too late" if who.name == "first" else None)
    assert door.show(standing(FIRST, 6), empty(), standing(SECOND, 6)) == ["reject", "second"]
    event = door.gallery.events.latest(2)[1]
    assert (event.kind, event.person, event.reason) == ("reject", "first", "not allowed: too late")


@pytest.mark.parametrize("part", ["tracking", "encoding", "matching", "rule", "log"])
def test_a_fault_is_one_error_and_the_kiosk_goes_on(door, monkeypatch, caplog, part):
    with monkeypatch.context() as patch:
        targets = {
            "tracking": ("terminal.kiosk.tracking.find_faces", fail),
            "encoding": ("terminal.kiosk.glimpses.encode", fail),
            "matching": (door.kiosk.recogniser, "identify", fail),
            "rule": (door.kiosk.doorkeeper, "rules", [fail]),
            "log": (door.gallery.events, "record", fail),
        }
        patch.setattr(*targets[part])
        assert door.show(standing(FIRST)) == ["error"]
    assert caplog.text.count("the disk is full") == 1
    assert door.show(empty(), standing(FIRST, 6)) == ["first"]


def test_a_broken_listener_does_not_silence_the_next(door):
    door.kiosk.doorkeeper.listeners.insert(0, fail)
    assert door.show(standing(FIRST, 6)) == ["first"]


def test_five_failures_pause_the_kiosk_for_thirty_seconds(door):
    assert door.show(failed_visits(6)) == ["no_face"] * 5
    door.wait(27)
    assert door.show(standing(FIRST), empty()) == []
    assert door.kiosk.view().phase is Phase.PAUSED
    assert 1 < door.kiosk.view().pause_left < 3
    door.wait(3)
    assert door.show(standing(FIRST, 6)) == ["first"]
    assert door.logged() == ["no_face"] * 5 + ["lockout", "accept"]


def test_a_member_ends_a_run_of_failures(door):
    door.show(failed_visits(4), standing(FIRST, 6), empty(), failed_visits(4))
    assert door.kiosk.doorkeeper.pause_left == 0


def test_a_restart_clears_neither_the_count_nor_the_pause(recogniser):
    Door(recogniser).show(failed_visits(3))
    Door(recogniser).show(failed_visits(2))
    assert Door(recogniser, now=1e9 + 10).show(standing(FIRST)) == []
    assert Door(recogniser, now=1e9 + 35).kiosk.doorkeeper.pause_left == 0


def test_a_clock_set_back_does_not_lengthen_a_pause(recogniser):
    Door(recogniser).show(failed_visits(5))
    in_1970 = Door(recogniser, now=60)
    assert in_1970.show(empty(), standing(FIRST, 6), empty()) == []
    in_1970.wait(30)
    assert in_1970.show(empty(), standing(FIRST, 6)) == ["first"]
