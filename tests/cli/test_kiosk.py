import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from terminal.capture.recorder import Recorder
from terminal.capture.source import Outage
from terminal.cli.main import app
from terminal.cli.outages import Announced
from terminal.engine.choices import Level
from terminal.gallery.gallery import Gallery
from terminal.gallery.recogniser import Recogniser
from terminal.kiosk.pin import OperatorPin
from terminal.kiosk.runner import Runner
from terminal.scan import FRAME_RATE, InputError
from tests.kiosk.footage import (
    FIRST,
    NEWCOMER,
    STRANGER,
    Door,
    empty,
    holding,
    standing,
    with_members,
)


def faceterm(*arguments, input=None):
    return CliRunner().invoke(app, list(arguments), input=input, catch_exceptions=False)


def lines(result, *fields):
    return [tuple(json.loads(line)[f] for f in fields) for line in result.stdout.splitlines()]


def record(name, frames):
    Recorder(Path(name)).record(replace(f, time=i / FRAME_RATE) for i, f in enumerate(frames))
    return name


def logged():
    with Gallery.open("gallery.db") as gallery:
        return [(event.kind, event.person) for event in gallery.events.read()][4:]


@pytest.fixture
def members():
    with Gallery.open("gallery.db", create=True) as gallery:
        with_members(gallery)


def test_the_headless_demo_enrols_admits_and_refuses_and_keeps_nothing():
    result = faceterm("demo", "--headless", "--json", "--gallery", "mine.db")
    assert result.exit_code == 0
    assert lines(result, "scan", "decision", "person") == [
        ("Member 1", "accept", "Member 1"),
        ("a stranger", "reject", None),
        ("Member 9", "accept", "Member 9"),
        ("a print", "no_face", None),
        ("Member 2", "accept", "Member 2"),
    ]
    assert "Member 9: enrolled at the camera" in result.stderr
    assert not list(Path().iterdir())


def test_replay_writes_nothing_and_never_pauses(members):
    record("day", (holding("ball", 4) + empty(1)) * 6 + standing(FIRST, 6))
    before = Path("gallery.db").read_bytes()
    result = faceterm("replay", "day", "--json")
    assert lines(result, "decision", "person") == [("no_face", None)] * 6 + [("accept", "first")]
    assert result.exit_code == 1
    assert Path("gallery.db").read_bytes() == before
    assert logged() == []


def test_replay_goes_on_past_a_bad_recording(members):
    result = faceterm("replay", "missing", record("visit", standing(FIRST, 6)), "--json")
    assert lines(result, "scan", "decision") == [("missing", "error"), ("visit", "accept")]
    assert result.exit_code == 2
    assert "missing" in result.stderr
    assert faceterm("replay", "visit").exit_code == 0


def test_a_headless_kiosk_logs_each_visit_and_stops_with_the_recording(members):
    record("day", standing(FIRST, 6) + empty(1) + standing(STRANGER, 6))
    result = faceterm("kiosk", "--headless", "--source", "day", "--json")
    assert lines(result, "decision", "person") == [("accept", "first"), ("reject", None)]
    assert result.exit_code == 0
    assert logged() == [("accept", "first"), ("reject", None)]


def test_a_stranger_leaves_one_line_in_the_log_and_nothing_else(members):
    def contents():
        with closing(sqlite3.connect("gallery.db")) as db:
            return set(db.iterdump())

    before = contents()
    faceterm("kiosk", "--headless", "--source", record("day", standing(STRANGER, 12)))
    added = contents() - before
    assert {row.split('"')[1] for row in added} <= {"events", "sqlite_sequence", "state", "service"}
    assert sum(map(len, added)) < 500
    assert {path.name for path in Path().iterdir()} == {"day", "gallery.db"}
    with Gallery.open("gallery.db") as gallery:
        (event,) = gallery.events.latest(1)
    assert (event.kind, event.person, event.score) == ("reject", None, None)


def test_commands_take_effect_in_a_kiosk_that_is_running(members):
    with Gallery.open("gallery.db") as gallery:
        door, visit = Door(Recogniser(gallery)), standing(FIRST) + empty()
        assert door.show(visit) == ["first"]
        faceterm("people", "disable", "first")
        assert door.show(visit) == ["reject"]
        faceterm("people", "enable", "first")
        faceterm("people", "rename", "first", "Ada")
        assert door.show(visit) == ["Ada"]
        faceterm("people", "erase", "Ada", "--yes")
        assert door.show(visit) == ["reject"]
        faceterm("enroll", "Ben", record("scan", standing(FIRST, 6, offset=(8, 6, -15))))
        assert door.show(visit) == ["Ben"]


def test_a_kiosk_makes_no_gallery():
    with pytest.raises(InputError, match=r"gallery\.db"):
        faceterm("kiosk", "--headless", "--source", record("room", empty(1)))
    assert not Path("gallery.db").exists()


def test_sigterm_ends_a_kiosk_cleanly(members):
    program = "from terminal.cli.main import main; main()"
    command = [sys.executable, "-c", program, "kiosk", "--source", "simulated", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as kiosk:
        first = kiosk.stdout.readline()
        kiosk.send_signal(signal.SIGTERM)
        assert kiosk.wait(60) == 0
    assert json.loads(first)["decision"] == logged()[0][0]


class Flaky:
    name, live = "camera", True

    def __init__(self, *items):
        self.frames = lambda: iter(items)


def test_a_camera_that_is_missing_at_the_start_is_an_error():
    with pytest.raises(InputError, match="no camera"):
        Announced(Flaky(Outage("starting", starting=True), Outage("no camera")))


def test_a_later_outage_is_told_once_and_waited_out(capsys):
    frame, outage = empty(1)[0], Outage("unplugged")
    assert list(Announced(Flaky(frame, outage, outage, frame)).frames()) == [outage, outage, frame]
    assert capsys.readouterr().err == "faceterm: unplugged\nfaceterm: camera is back\n"


def test_the_pin_is_set_from_a_pipe_and_removed():
    with pytest.raises(InputError, match="digits"):
        faceterm("pin", input="secret\n")
    assert not Path("gallery.db").exists()
    assert "7316" not in faceterm("pin", input="7316\r\n").output
    with Gallery.open("gallery.db") as gallery:
        assert OperatorPin(gallery).check("7316").granted
        faceterm("pin", "--remove")
        assert not OperatorPin(gallery).is_set


def test_enrolling_at_the_camera_needs_consent():
    source = record("camera", standing(NEWCOMER, 22))
    with pytest.raises(InputError, match="--yes"):
        faceterm("enroll", "newcomer", "--source", source)
    assert not Path("gallery.db").exists()
    assert faceterm("enroll", "newcomer", "--source", source, "--yes").exit_code == 0
    assert lines(faceterm("replay", source, "--json"), "person") == [("newcomer",)]


def test_a_level_chosen_at_the_screen_holds_until_the_settings_change(members, monkeypatch):
    levels, choices = [], [Level.STRICT]

    def attend(runner):
        levels.append(runner.level)
        if choices:
            runner.set_level(choices.pop())

    monkeypatch.setattr(Runner, "run", attend)
    start = "kiosk", "--headless", "--source", record("day", empty(1))
    for options in [], [], ["--level", "standard"], []:
        faceterm(*start, *options)
    assert "the level is strict" in faceterm("doctor", "--source", "day").stdout
    for level in "convenient", "standard":
        Path("faceterm.toml").write_text(f'level = "{level}"')
        faceterm(*start)
    assert levels == ["standard", "strict", "standard", "strict", "convenient", "standard"]
