"""Running the kiosk for a command: on the screen, headless, or over a recording."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from terminal.capture.replay import Recording
from terminal.capture.source import FrameSource
from terminal.cli.output import complain
from terminal.cli.settings import Settings
from terminal.cli.verdicts import Verdict
from terminal.engine.decision import Decision
from terminal.gallery.recogniser import Recogniser
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.rehearsal import rehearse
from terminal.kiosk.runner import Runner
from terminal.kiosk.upkeep import Upkeep
from terminal.kiosk.view import Outcome
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.kiosk.demo import Demo


def runner_for(
    recogniser: Recogniser, source: FrameSource, settings: Settings, watched: bool
) -> Runner:
    """A terminal as its settings describe it."""
    kiosk, retention = Kiosk(recogniser, policy=settings.access), settings.retention
    upkeep = Upkeep(kiosk, retention.events_days, retention.unseen_days)
    return Runner(kiosk, source, upkeep, paced=watched and not source.live)


def run_headless(runner: Runner, as_json: bool, subject: Callable[[], str]) -> None:
    """Prints each visit, as a look at `subject()`, until the source ends or a signal comes."""
    logging.basicConfig(format="faceterm: %(message)s")
    runner.kiosk.doorkeeper.listeners.append(lambda each: _verdict(subject(), each).show(as_json))
    with _stopped_by_signals(runner):
        runner.run()


def run_on_screen(runner: Runner, demo: "Demo | None" = None) -> None:
    from terminal.tui.app import show

    runner.start()
    try:
        with _stopped_by_signals(runner):
            show(runner, demo)
    finally:
        runner.stop()
    if runner.failure:
        raise runner.failure


def replayed(recogniser: Recogniser, recording: Recording) -> Iterator[Verdict]:
    """A verdict for each visit, and an error if the recording cannot be read to its end."""
    started, visits = time.perf_counter(), 0
    try:
        for outcome in rehearse(recogniser, recording.frames()):
            visits += 1
            yield _verdict(recording.name, outcome)
    except InputError as error:
        ms = 1000 * (time.perf_counter() - started)
        yield Verdict(recording.name, Decision.ERROR, str(error), ms)
    else:
        if not visits:
            complain(f"{recording.name}: nobody came up to the camera")


def _verdict(scan: str, outcome: Outcome) -> Verdict:
    name = outcome.person.name if outcome.person else None
    ms = 1000 * outcome.seconds
    return Verdict(scan, outcome.decision, outcome.reason, ms, name, outcome.score)


@contextmanager
def _stopped_by_signals(runner: Runner) -> Iterator[None]:
    """The frame in hand is finished first, so a decision is never half made."""
    numbers = signal.SIGINT, signal.SIGTERM
    previous = [signal.signal(number, lambda *_: runner.stop(wait=False)) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)
