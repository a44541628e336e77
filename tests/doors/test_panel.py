"""Against libosdp's own control panel, at the other end of a pty."""

import os
import time
import tty
from contextlib import closing, suppress
from pathlib import Path

import osdp
import pytest

from terminal.doors import link, output, panel
from terminal.doors.link import LinkError, Notice, UndeliveredError
from terminal.doors.settings import OsdpSettings
from tests.doors.site import configure, doctor, faceterm, play, until
from tests.kiosk.footage import FIRST, SECOND, STRANGER

KEY = bytes(range(100, 116))
FIRSTS, SECONDS = "10111101110110010001011100", "10000000100000000000000100"


class Wire(osdp.Channel):
    """It loses replies of over `longest` bytes, and at 0 it is cut both ways."""

    def __init__(self):
        self.end, self.far_end = os.openpty()
        tty.setraw(self.far_end)
        os.set_blocking(self.end, False)
        self.port, self.longest, self.asked, self.panel = os.ttyname(self.far_end), 4096, 0, None

    def read(self, max_bytes):
        with suppress(BlockingIOError):
            if len(reply := os.read(self.end, max_bytes)) <= self.longest:
                return reply
        return b""

    def write(self, buf):
        self.asked += 1
        return os.write(self.end, buf) if self.longest else len(buf)

    def flush(self):
        self.read(4096)

    def poll(self, key=KEY, flags=(osdp.LibFlag.EnforceSecure,)):
        self.reads = []
        info = osdp.PDInfo(5, self, key, flags=list(flags))
        self.panel = osdp.ControlPanel([info], event_handler=self._note)
        self.panel.start()

    def _note(self, _, read):
        self.reads.append("".join(f"{byte:08b}" for byte in read.data)[: read.bits])
        return 0

    def settings(self):
        return OsdpSettings(Path(self.port), Path("osdp.key"), 5)


@pytest.fixture
def wire(monkeypatch):
    wire, opened = Wire(), panel.SerialLine
    wire.options = {}

    def open_then_poll(settings):  # as after a first poll that nobody answered, but sooner
        line = opened(settings)
        if wire.panel is None and wire.options is not None:
            wire.poll(**wire.options)
        return line

    monkeypatch.setattr(panel, "SerialLine", open_then_poll)
    configure("osdp", port=wire.port, key_file="osdp.key", address=5)
    Path("osdp.key").touch(0o600)
    Path("osdp.key").write_text(KEY.hex(" ").upper() + "\r\n")
    yield wire
    if wire.panel:
        wire.panel.teardown()
    os.close(wire.end)
    os.close(wire.far_end)


@pytest.fixture
def reader(wire):
    with closing(panel.Panel(wire.settings())) as reader:
        until(lambda: reader.tend() is None and wire.panel.is_online(5))
        yield reader


def test_from_a_recording_to_the_panel(wire, monkeypatch):
    def cut(shows):
        until(lambda: wire.reads)
        wire.longest = 0

    def mend(shows):
        time.sleep(link.FRESH)
        shows("down")
        wire.longest = 4096
        shows("missed one")

    accepted = play(monkeypatch, FIRST, STRANGER, cut, FIRST, mend, SECOND)
    assert accepted == ["first", None, "first", "second"]
    until(lambda: SECONDS in wire.reads)
    assert wire.reads == [FIRSTS, SECONDS]


def test_a_read_that_was_lost_on_the_wire_is_not_repeated_late(wire, reader):
    wire.longest = 24  # an acknowledgement passes, and a card read does not
    reader.send(Notice("accept", "", card="65538", expires=time.monotonic() + 0.8))
    time.sleep(0.8)
    wire.longest, asked = 4096, wire.asked
    until(lambda: wire.asked >= asked + 2)
    assert wire.reads == []


def test_lights_and_status_are_answered_and_a_new_address_is_not(wire, reader):
    fates = []
    wire.panel.set_command_completion_handler(lambda *said: fates.append(said[2].name))
    wire.panel.set_event_handler(None)
    for command in (
        osdp.commands.Buzzer(on_count=1),
        osdp.commands.Status(type=osdp.StatusReportType.Local),
        osdp.commands.Comset(address=9),
    ):
        wire.panel.submit_command(5, command)
    until(lambda: len(fates) == 3)
    assert fates == ["Ok", "Ok", "Failed"]
    for card, why in {None: "no card", "16777216": "too long", "4A1B": "hexadecimal"}.items():
        with pytest.raises(UndeliveredError, match=why):
            reader.send(Notice("accept", "", card=card))


@pytest.mark.parametrize("options", [{"key": bytes(range(16))}, {"key": None, "flags": ()}])
def test_a_panel_without_the_key_gets_no_card(wire, monkeypatch, options):
    monkeypatch.setattr(output, "GRACE", 0.6)
    wire.options = options
    result = faceterm("door", "test", "osdp", "--card", "1:2")
    assert (result.exit_code, wire.reads) == (1, [])


def test_the_test_command_presents_a_card(wire):
    assert faceterm("door", "test", "osdp", "--card", "1:2").exit_code == 0
    until(lambda: wire.reads == [SECONDS])


def test_doctor_tells_of_a_silent_panel_and_a_missing_adapter(wire, monkeypatch):
    monkeypatch.setattr(output, "GRACE", 0.1)
    wire.options = None
    assert doctor() == ("fault", f"osdp: {panel.SILENT}")
    configure("osdp", port="ttyGone", key_file="osdp.key")
    assert "cannot open ttyGone" in doctor()[1]


def test_a_panel_can_install_its_key_once(wire):
    Path("osdp.key").unlink()
    wire.options = {"flags": ()}
    assert faceterm("door", "pair").exit_code == 0
    assert Path("osdp.key").read_text() == KEY.hex() + "\n"
    assert Path("osdp.key").stat().st_mode & 0o077 == 0
    with pytest.raises(LinkError, match="never replaced"):
        panel.pair(wire.settings(), 0)


@pytest.mark.parametrize("text", [panel.DEFAULT_KEY.hex(), "00" * 16, "c0ffee" * 5])
def test_a_guessable_or_short_key_is_refused_and_not_quoted(wire, text):
    Path("osdp.key").write_text(text)
    status, detail = doctor()
    assert status == "fault"
    assert text not in detail
