"""Running the kiosk for a command: on the screen, headless, or over a recording."""

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from terminal.capture.replay import Recording
from terminal.capture.source import FrameSource
from terminal.cli.output import complain
from terminal.cli.service import stopped_by_signals
from terminal.cli.settings import Settings
from terminal.cli.verdicts import Verdict
from terminal.engine.decision import Decision
from terminal.gallery.level import drop_overruled_level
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
    recogniser: Recogniser, source: FrameSource, settings: Settings, paced: bool
) -> Runner:
    """A terminal as its settings describe it."""
    kiosk, retention = Kiosk(recogniser, policy=settings.access), settings.retention
    upkeep = Upkeep(kiosk, retention.events_days, retention.unseen_days)
    drop_overruled_level(recogniser.gallery, settings.level)
    return Runner(kiosk, source, upkeep, paced=paced and not source.live, configured=settings.level)


def run_headless(runner: Runner, as_json: bool, subject: Callable[[], str]) -> None:
    """Prints each visit, as a look at `subject()`, until the source ends or a signal comes."""
    runner.kiosk.doorkeeper.listeners.append(lambda each: _verdict(subject(), each).show(as_json))
    with stopped_by_signals(runner):
        runner.run()


def run_on_screen(runner: Runner, demo: "Demo | None" = None) -> None:
    from terminal.tui.app import show

    try:
        with stopped_by_signals(runner):
            show(runner, demo)
    finally:
        runner.stop()
    if runner.failure:
        raise runner.failure


def replayed(recogniser: Recogniser, recording: Recording, zone: str | None) -> Iterator[Verdict]:
    """A verdict for each visit, and an error if the recording cannot be read to its end."""
    started, visits = time.perf_counter(), 0
    try:
        for outcome in rehearse(recogniser, recording.frames(), zone):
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
