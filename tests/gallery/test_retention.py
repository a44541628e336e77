import time
from datetime import date, timedelta
from types import SimpleNamespace

import pytest

from terminal.gallery import retention
from terminal.gallery.retention import DAY, Expired, Retention
from terminal.gallery.times import moment
from tests.gallery.sample import enrol, names


class Clocks:
    def __init__(self, gallery):
        self.gallery, self.calendar, self.running = gallery, time.time(), 0.0

    def kiosk(self):
        return Retention(self.gallery.store, self.gallery.people, lambda: self.running)

    def wait(self, days):
        self.calendar += days * DAY
        self.running += days * DAY


@pytest.fixture
def clocks(gallery, monkeypatch):
    clocks = Clocks(gallery)
    monkeypatch.setattr(retention, "time", SimpleNamespace(time=lambda: clocks.calendar))
    enrol(gallery, "Ada", 1)
    return clocks


def test_old_events_expire_and_by_default_no_member_does(gallery, clocks):
    kiosk = clocks.kiosk()
    clocks.wait(89)
    assert kiosk.apply(90, None) == Expired(0, 0)
    gallery.events.record("reject", time=moment(clocks.calendar))
    clocks.wait(2)
    assert kiosk.apply(90, None) == Expired(2, 0)
    assert [event.kind for event in gallery.events.read()] == ["reject"]
    assert names(gallery) == ["Ada"]


def test_only_those_unseen_for_the_set_time_are_erased(gallery, clocks):
    kiosk = clocks.kiosk()
    regular, starter = enrol(gallery, "Bea", 2), enrol(gallery, "Cy", 3)
    gallery.people.set_dates(starter.key, date.today() + timedelta(25), None)
    clocks.wait(20)
    kiosk.apply(None, 30)
    gallery.events.record("accept", regular.key, time=moment(clocks.calendar))
    clocks.wait(20)
    assert kiosk.apply(None, 30) == Expired(0, 1)
    assert names(gallery) == ["Bea", "Cy"]


def test_a_clock_that_jumps_ahead_deletes_nothing(clocks):
    kiosk = clocks.kiosk()
    clocks.calendar += 70 * 365 * DAY
    clocks.wait(1)
    assert kiosk.apply(30, 30) == clocks.kiosk().apply(30, 30) == Expired(0, 0)


def test_a_visit_stamped_1970_does_not_expire_when_the_clock_is_put_right(gallery, clocks):
    gallery.events.record("accept", gallery.people.named("Ada").key, time=moment(60))
    assert clocks.kiosk().apply(30, 30) == Expired(0, 0)


def test_service_adds_up_across_restarts(clocks):
    for expected in (Expired(0, 0), Expired(2, 0)):
        kiosk = clocks.kiosk()
        clocks.wait(20)
        assert kiosk.apply(30, None) == expected


def test_two_kiosks_do_not_count_the_same_time_twice(clocks):
    kiosks = [clocks.kiosk(), clocks.kiosk()]
    clocks.calendar += 1000 * DAY
    for _ in range(20):
        clocks.wait(1)
        assert [kiosk.apply(30, 30) for kiosk in kiosks] == [Expired(0, 0)] * 2
