import time
from dataclasses import dataclass
from itertools import chain, count, cycle
from types import SimpleNamespace

from terminal.capture.source import Outage
from terminal.cli.service import in_service
from terminal.cli.settings import Settings
from terminal.engine.choices import Level
from terminal.gallery.terms import read_terms
from terminal.kiosk.demo import Demo, Visitor
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.runner import Runner
from terminal.kiosk.upkeep import Upkeep
from terminal.kiosk.view import Phase, Stage, StatusItem
from terminal.scan import InputError
from tests.kiosk.footage import CONSENT, FIRST, empty, said, standing


@dataclass
class Source:
    items: object
    name, live, closed = "test", True, False

    def frames(self):
        try:
            yield from self.items
        finally:
            self.closed = True


def runner_on(door, items, **options):
    return Runner(door.kiosk, Source(items), Upkeep(door.kiosk, **options))


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_commands_reach_the_kiosk_s_thread_and_stopping_releases_the_camera(door):
    runner = runner_on(door, cycle(empty(1)))
    runner.start()
    runner.start_enrolment("  new   name ", CONSENT)
    until(lambda: runner.view.enrolment)
    assert (runner.view.enrolment.name, runner.view.people) == ("new name", 2)
    runner.cancel_enrolment()
    until(lambda: runner.view.phase is Phase.IDLE)
    runner.set_level(Level.STRICT)
    runner.stop()
    assert runner.finished.is_set()
    assert runner.source.closed
    assert (door.kiosk.recogniser.level, door.logged()) == (Level.STRICT, ["level"])


def test_an_outage_shows_and_does_not_admit_the_same_visitor_again(door):
    seen = []

    def items():
        yield from standing(FIRST, 6)
        yield Outage("unplugged")
        seen.append(runner.view.camera)
        yield from standing(FIRST, 6)

    runner = runner_on(door, items())
    runner.run()
    assert seen == [StatusItem("camera", "unplugged", ok=False)]
    assert said(door.outcomes) == ["first"]


def test_evidence_does_not_outlast_an_outage(door):
    runner_on(door, chain(standing(FIRST, 2), [Outage("unplugged")], empty())).run()
    assert said(door.outcomes) == ["error"]


def test_a_card_is_answered_on_screen_with_no_camera(recogniser):
    now = 1e9
    kiosk = Kiosk(recogniser, lambda: now)
    kiosk.lose_camera()
    kiosk.enter("1234")
    now += 1
    kiosk.lose_camera()
    assert "unknown card" in kiosk.view().outcome.reason
    now += 3
    kiosk.lose_camera()
    assert kiosk.view().phase is Phase.IDLE


def test_a_damaged_source_ends_the_runner_with_its_error(door):
    def items():
        yield from empty()
        raise InputError("truncated")

    runner = runner_on(door, items())
    runner.start()
    assert runner.finished.wait(120)
    assert str(runner.failure) == "truncated"


def test_retention_is_applied_each_minute_and_its_failure_only_shows(door, monkeypatch):
    calls = []

    def apply(*limits):
        calls.append(limits)
        raise InputError("the disk is full")

    monkeypatch.setattr(door.gallery.retention, "apply", apply)
    upkeep = Upkeep(door.kiosk, 30, 400, count(0, 25).__next__)
    upkeep.reporters.append(lambda: [StatusItem("relay", "ready")])
    for _ in range(7):
        upkeep.tick()
    assert calls == [(30, 400)] * 3
    assert upkeep.status == (
        StatusItem("relay", "ready"),
        StatusItem("retention", "failing", False),
    )
    assert "400 days" in upkeep.notice


def test_an_erased_person_leaves_the_explanation_too(door):
    door.show(standing(FIRST, 6))
    door.gallery.people.erase(door.outcomes[0].person.key)
    Upkeep(door.kiosk).tick()
    assert door.kiosk.explanation is None
    assert door.kiosk.view().outcome is None


def test_the_demo_sends_a_newcomer_to_the_operator_s_enrolment(recogniser):
    recogniser.gallery.people.erase(recogniser.gallery.people.named("first").key)
    recogniser.gallery.people.erase(recogniser.gallery.people.named("second").key)
    demo = Demo(recogniser, watched=False)
    outcomes = []
    demo.runner.kiosk.doorkeeper.listeners.append(outcomes.append)
    demo.send(Visitor.PRINT)
    demo.runner.start()
    until(lambda: outcomes or demo.runner.finished.is_set())
    demo.runner.start_enrolment("guest", CONSENT)
    until(lambda: (view := demo.runner.view.enrolment) and view.progress > 0.3)
    demo.runner.stop()
    assert demo.runner.view.enrolment.name == "guest"
    assert demo.runner.view.enrolment.stage is Stage.CAPTURING
    assert said(outcomes)[0] == "no_face"


def test_a_pin_that_waited_while_the_kiosk_was_held_up_opens_nothing(door, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("terminal.kiosk.runner.time", SimpleNamespace(monotonic=lambda: now[0]))
    read_terms(card="7", pin="0420").apply(door.gallery, door.gallery.people.add("Cy").key)

    def items():
        for held_up in 30, 1:
            runner.enter("7")
            runner.enter("0420")
            now[0] += held_up
            yield from empty(1)

    runner = runner_on(door, items())
    with in_service(runner, Settings(), drive_outputs=False):
        runner.run()
    assert said(door.outcomes) == ["reject", "Cy"]
