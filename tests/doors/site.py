"""A terminal with two members, driven by the commands that an installer types."""

import json
import time
from dataclasses import replace
from pathlib import Path

from typer.testing import CliRunner

from terminal.capture.recorder import Recorder
from terminal.capture.replay import Recording
from terminal.cli.main import app
from terminal.gallery.gallery import Gallery
from terminal.gallery.terms import read_terms
from terminal.kiosk.runner import Runner
from terminal.scan import FRAME_RATE
from tests.kiosk.footage import empty, standing, with_members

CARDS = {"first": "123,45614", "second": "1:2"}
VISIT = 8  # frames, with the empty room after it


def faceterm(*arguments, input=None):
    return CliRunner().invoke(app, list(arguments), input=input, catch_exceptions=False)


def printed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def configure(section, name="front-door", **keys):
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    Path("faceterm.toml").write_text("\n".join([f'name = "{name}"', f"[{section}]", *lines]))


def enrol():
    with Gallery.open("gallery.db", create=True) as gallery:
        with_members(gallery)
        for name, card in CARDS.items():
            read_terms(card=card).apply(gallery, gallery.people.named(name).key)


def record(*visitors):
    frames = [frame for who in visitors for frame in standing(who, VISIT - 2) + empty(2)]
    Recorder(Path("day")).record(replace(f, time=i / FRAME_RATE) for i, f in enumerate(frames))
    return "day"


def play(monkeypatch, *script):
    """Runs `kiosk --drive-outputs` on a recording of these visitors, and gives who was accepted.

    A function in the script is called between two visits, with a way to wait for a status.
    """
    steps, frames, run, runners = {}, Recording.frames, Runner.run, []
    visitors = [each for each in script if not callable(each)]
    for place, step in enumerate(script):
        if callable(step):
            steps[VISIT * sum(not callable(each) for each in script[:place])] = step

    def shows(text):
        reporters = runners[0].upkeep.reporters
        until(lambda: text in [item.text for report in reporters for item in report()])

    def interrupted(recording):
        for number, frame in enumerate(frames(recording)):
            steps.pop(number, lambda _: None)(shows)
            yield frame

    enrol()
    monkeypatch.setattr(Recording, "frames", interrupted)
    monkeypatch.setattr(Runner, "run", lambda runner: runners.append(runner) or run(runner))
    result = faceterm("kiosk", "--source", record(*visitors), "--drive-outputs", "--json")
    assert (result.exit_code, steps) == (0, {})
    return [line["person"] for line in printed(result)]


def doctor():
    """What it says of the one output."""
    findings = printed(faceterm("doctor", "--json", "--source", "no-camera"))
    return next((f["status"], f["detail"]) for f in findings if f["check"] == "outputs")
