import os
import signal
from threading import Thread

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPin

from terminal.capture.replay import Recording
from terminal.doors.link import Notice
from terminal.doors.outputs import relay_output, running
from terminal.doors.settings import Polarity, RelaySettings
from terminal.gallery.gallery import Gallery
from terminal.kiosk.runner import Runner
from terminal.scan import InputError
from tests.doors.site import configure, doctor, enrol, faceterm, play, printed, record, until
from tests.kiosk.footage import FIRST, SECOND, STRANGER


class Pin(MockPin):
    broken = False

    def _set_state(self, value):
        if self.broken:
            raise OSError("input/output error")
        super()._set_state(value)

    def levels(self):
        return [int(change.state) for change in self.states[1:]]


@pytest.fixture
def pin(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", MockFactory(pin_class=Pin))
    Device.pin_factory.reset()
    configure("relay", pin=17, active="high", seconds=0.05)
    return Device.pin_factory.pin(17)


def test_from_a_recording_to_the_pin(pin, monkeypatch):
    def fail(shows):
        until(lambda: pin.levels() == [1, 0])
        pin.broken = True

    def mend(shows):
        shows("down")
        pin.broken = False
        shows("missed one")
        assert pin.levels() == [1, 0]

    accepted = play(monkeypatch, FIRST, STRANGER, fail, SECOND, mend, FIRST)
    assert accepted == ["first", None, "second", "first"]
    assert pin.levels() == [1, 0, 1, 0]
    assert pin.states[-1].timestamp >= 0.05  # the recording's end did not cut it short


def test_only_a_kiosk_on_a_live_camera_drives_it(pin, monkeypatch):
    enrol()
    day = record(FIRST)
    for command in (["kiosk", "--source", day], ["replay", day], ["identify", day]):
        assert "accept" in faceterm(*command).stdout
    assert pin.levels() == []

    frames = list(Recording(day).frames())

    def camera(_):
        yield frames[-1]
        until(lambda: pin.function == "output")
        yield from frames

    monkeypatch.setattr(Recording, "live", True)
    monkeypatch.setattr(Recording, "frames", camera)
    faceterm("kiosk", "--source", day)
    assert pin.levels() == [1, 0]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, "crash"])
def test_it_is_off_however_the_kiosk_ends(pin, monkeypatch, ending):
    def end(runner, run=Runner.run):
        run(runner)
        until(lambda: pin.state)
        if ending == "crash":
            raise InputError("crash")
        os.kill(os.getpid(), ending)

    configure("relay", pin=17, active="high", seconds=60)
    monkeypatch.setattr(Runner, "run", end)
    try:
        play(monkeypatch, FIRST)
    except InputError:
        assert ending == "crash"
    assert pin.levels() == [1, 0]
    assert pin.states[-1].timestamp < 60


def test_an_error_ends_a_pulse(pin):
    with running([relay := relay_output(RelaySettings(17, Polarity.HIGH, 60))]):
        relay.wait_for_link()
        relay.post(Notice("accept", ""))
        until(lambda: pin.state)
        relay.post(Notice("error", ""))
        until(lambda: not pin.state)


@pytest.mark.parametrize(("active", "levels"), [("high", [1, 0]), ("LOW", [1, 0, 1])])
def test_the_test_command_pulses_once(pin, active, levels):
    configure("relay", pin=17, active=active, seconds=0.05)
    assert faceterm("door", "test", "relay").exit_code == 0
    assert pin.levels() == levels


def test_opening_the_door_by_command_is_logged(pin):
    Gallery.open("gallery.db", create=True).close()
    faceterm("door", "test", "relay")
    assert [(e["kind"], e["reason"]) for e in printed(faceterm("log", "--json"))] == [
        ("door-test", "relay")
    ]


def test_a_test_that_is_killed_leaves_it_off(pin):
    configure("relay", pin=17, active="high", seconds=60)
    Thread(target=lambda: until(lambda: pin.state) or os.kill(os.getpid(), signal.SIGTERM)).start()
    assert faceterm("door", "test", "relay").exit_code == 130
    assert pin.levels() == [1, 0]


def test_release_undoes_what_a_killed_kiosk_left(pin):
    pin.output_with_state(True)
    assert faceterm("door", "release").exit_code == 0
    assert pin.levels() == [1, 0]


def test_doctor_reaches_it_and_never_pulses(pin):
    assert doctor() == ("ok", "relay: ready")
    assert pin.levels() == []
    pin.broken = True
    assert doctor()[0] == "fault"
    assert faceterm("door", "test", "relay").exit_code == 1


def test_the_polarity_is_never_guessed():
    configure("relay", pin=17)
    with pytest.raises(InputError, match="active"):
        faceterm("door", "test", "relay")
