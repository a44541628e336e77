"""What surrounds a kiosk at a real door: its outputs, systemd's watchdog, and signals."""

import os
import signal
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial

from terminal.cli.settings import Settings
from terminal.doors import outputs as doors
from terminal.doors.link import TICK
from terminal.doors.output import Output
from terminal.kiosk.runner import Runner
from terminal.kiosk.view import StatusItem

ENDINGS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
HELD_UP = 10.0  # seconds, as behind a busy gallery, after which the visitor may have given up


def outputs_of(settings: Settings, *, resident: bool = False) -> list[Output]:
    outputs = [
        settings.relay and doors.relay_output(settings.relay),
        settings.osdp and doors.osdp_output(settings.osdp),
        settings.mqtt and doors.mqtt_output(settings.mqtt, settings.name, resident=resident),
    ]
    return [output for output in outputs if output]


@contextmanager
def in_service(runner: Runner, settings: Settings, drive_outputs: bool) -> Iterator[None]:
    """The only place where a kiosk is given outputs."""
    live, reporters = runner.source.live, runner.upkeep.reporters
    outputs = outputs_of(settings, resident=True)
    if outputs and not (live or drive_outputs):
        outputs = []
        reporters.append(lambda: [StatusItem("outputs", "off")])
    if live:
        late = "the terminal was too slow"
        runner.kiosk.doorkeeper.rules.append(lambda *_: late if runner.delay > HELD_UP else None)
    runner.kiosk.doorkeeper.listeners.insert(0, partial(doors.announce, outputs, runner.gallery))
    reporters += [partial(map, doors.status_of, outputs), _watchdog(runner)]
    with stopped_by_signals(runner), doors.running(outputs):
        for output in () if live else outputs:
            output.wait_for_link()  # a recording can wait, and a visitor cannot
        yield
        while not runner.stopped and any(output.busy for output in outputs):
            time.sleep(TICK)


def stopped_by_signals(runner: Runner) -> AbstractContextManager[None]:
    """The frame in hand is finished first, so a decision is never half made."""
    return on_signals(lambda: runner.stop(wait=False))


@contextmanager
def on_signals(action: Callable[[], object]) -> Iterator[None]:
    """Does this in place of dying. A signal that is ignored, as under nohup, stays so."""
    heeded = [s for s in ENDINGS if signal.getsignal(s) is not signal.SIG_IGN]
    previous = [signal.signal(number, lambda *_: action()) for number in heeded]
    try:
        yield
    finally:
        for number, handler in zip(heeded, previous, strict=True):
            signal.signal(number, handler)


def _watchdog(runner: Runner) -> Callable[[], Iterable[StatusItem]]:
    """Reporters run on the kiosk's thread, so systemd hears nothing once that hangs."""
    warming_up = runner.view

    def report() -> Iterable[StatusItem]:
        if (view := runner.view) is not warming_up:
            status = "; ".join(f"{i.label}: {i.text}" for i in (view.camera, *view.status))
            _tell_systemd(f"READY=1\nWATCHDOG=1\nSTATUS={' '.join(status.split())}")
        return ()

    return report


def _tell_systemd(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        abstract = "\0" + address[1:] if address.startswith("@") else address
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line, suppress(BlockingIOError):
            line.sendto(message.encode(errors="replace"), socket.MSG_DONTWAIT, abstract)
