"""A running kiosk in a fleet: hearing of changes, being out of touch, and twins."""

import math
import shutil
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from terminal.engine.registration import register
from terminal.fleet import once, service
from terminal.fleet.service import Service, syncing
from terminal.gallery import standing
from terminal.gallery.recogniser import Recogniser
from terminal.gallery.retention import DAY
from terminal.kiosk.runner import Runner
from terminal.kiosk.upkeep import Upkeep
from terminal.scan import Scan
from tests.fleet.doors import settle
from tests.fleet.servers import Wire, until
from tests.gallery.sample import CONSENT, run_sql
from tests.kiosk import footage
from tests.kiosk.footage import FIRST, SECOND, empty
from tests.kiosk.footage import standing as visiting

STALE = f"not allowed: {standing.OUT_OF_TOUCH}"


@pytest.fixture
def days_pass(monkeypatch):
    def shift(days):
        monkeypatch.setattr(
            standing, "time", SimpleNamespace(time=lambda: time.time() + days * DAY)
        )

    return shift


@contextmanager
def kiosk_at(door):
    shown = footage.Door(Recogniser(door.gallery))
    runner = Runner(shown.kiosk, None, Upkeep(shown.kiosk))
    with syncing(runner, door.site, None):
        shown.status = lambda: [(i.label, i.text, i.ok) for i in runner.upkeep.reporters[0]()]
        yield shown


def face(who):
    return register(Scan("", tuple(visiting(who)))).surface


def test_a_kiosk_hears_at_once_works_offline_and_shuts_after_seven_days(
    door, server, days_pass, monkeypatch
):
    monkeypatch.setattr(service, "PULSE", math.inf)  # so only an announcement can wake it
    with Wire(server) as wire:
        front, back = door("front"), door("back", servers=(wire.url,))
        with kiosk_at(back) as kiosk:

            def attempts():
                kiosk.show(visiting(FIRST), empty())
                kiosk.kiosk.enter("77"), kiosk.kiosk.enter("4321")
                return [o.person.name if o.person else o.reason for o in kiosk.outcomes[-2:]]

            until(lambda: back.gallery.standing.synced)
            footage.with_members(front.gallery)
            front.set(front.people.add("Card", CONSENT).key, card="77", pin="4321")
            front.sync()
            until(lambda: back.people.count() == 3)
            wire.cut()
            until(lambda: not kiosk.status()[0][2])
            days_pass(6.9)
            assert attempts() == ["first", "Card"]
            assert kiosk.status() == [("sync", "6 d ago, offline", False)]
            days_pass(7.1)
            assert attempts() == [STALE, STALE]
            assert kiosk.status() == [("sync", "7 d ago, admitting nobody, offline", False)]

            front.people.set_enabled(front.people.named("first").key, False), front.sync()
            wire.mend()
            until(lambda: kiosk.status()[0][2])
            assert attempts() == ["not allowed: disabled", "Card"]


def test_a_wrong_clock_gains_no_time(door, days_pass):
    front = door("front")
    front.sync()
    days_pass(-0.1)
    assert front.gallery.standing.bar(7) is None
    days_pass(-400)
    assert (front.gallery.standing.bar(7), front.gallery.standing.ago()) == (
        standing.OUT_OF_TOUCH,
        "unknown",
    )
    days_pass(0)
    run_sql(front.path, f"UPDATE service SET seconds = {8 * DAY}")
    assert front.gallery.standing.bar(7) == standing.OUT_OF_TOUCH


def test_a_terminal_that_never_gets_through_has_the_same_limit(door, server, days_pass):
    with Wire(server) as wire:
        wire.cut()
        front = door("front", servers=(wire.url,))
        with Service(front.gallery, front.site) as running:
            running.tried.wait()
    assert [item.text for item in running.status()] == ["never, offline"]
    days_pass(7.1)
    assert front.gallery.standing.bar(7) == standing.OUT_OF_TOUCH


def test_a_running_kiosk_takes_a_new_key_without_a_restart(door, tmp_path, monkeypatch):
    monkeypatch.setattr(service, "PULSE", 0.1)
    front, back = door("front"), door("back", key_file=tmp_path / "copy.key")
    shutil.copy(front.site.key_file, back.site.key_file)
    front.sync()
    with Service(back.gallery, back.site) as running:
        running.tried.wait()
        once.replace_key(front.site), once.take_over(front.site)
        until(lambda: "wrong key" in next(running.status()).text)
        back.people.add("Ada", CONSENT)
        shutil.copy(front.site.key_file, back.site.key_file)
        until(lambda: not back.waiting())
    front.sync()
    assert front.names() == ["Ada"]


def test_retention_spares_someone_who_uses_another_door(door, days_pass):
    front, back = door("front"), door("back")
    ada, _ = (front.people.add(name, CONSENT).key for name in ("Ada", "Bob"))
    settle(front, back)
    back.gallery.retention.unheard = Service(back.gallery, back.site).unheard

    def expire(days_in_service):
        aged = (
            f"UPDATE service SET seconds = {days_in_service * DAY}; UPDATE people SET enrolled = 0"
        )
        run_sql(back.path, aged)
        assert (
            back.gallery.retention.apply(None, 30).people == 0
        )  # it has not heard from the others
        back.sync()
        back.gallery.retention.apply(None, 30)
        return back.names()

    assert expire(40) == ["Ada", "Bob"]  # news of a visit may be on its way
    front.gallery.events.record("accept", ada), front.sync()
    front.gallery.events.record("accept", ada)
    assert front.waiting() == 0  # once a week is enough
    assert expire(45) == ["Ada"]


def test_one_face_enrolled_at_two_doors_is_kept_and_flagged_at_both(door):
    front, back = door("front"), door("back")
    footage.with_members(front.gallery)
    twin, _ = Recogniser(back.gallery).enrol("twin", face(FIRST), CONSENT)
    settle(front, back)
    for each in front, back:
        assert [person.name for person in each.gallery.flags.people()] == ["first", "twin"]
    assert [(f.shared, f.other.name) for f in front.gallery.flags.of(twin.key)] == [
        ("face", "first")
    ]

    front.gallery.flags.dismiss(twin.key)
    Recogniser(back.gallery).enrol("known look-alike", face(SECOND), CONSENT, force=True)
    settle(front, back)
    assert (front.people.count(), front.gallery.flags.count(), back.gallery.flags.count()) == (
        4,
        0,
        0,
    )
