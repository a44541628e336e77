"""The outputs that the settings ask for, and their place on a running kiosk."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from terminal.doors.link import FRESH, TEST, TICK, Link, Notice
from terminal.doors.output import STARTING, Output
from terminal.doors.settings import MqttSettings, OsdpSettings, RelaySettings
from terminal.engine.decision import Decision
from terminal.gallery.gallery import Gallery
from terminal.kiosk.view import Outcome, StatusItem

# Each library is imported on its output's thread, so one that is missing stops nothing else.


def relay_output(settings: RelaySettings) -> Output:
    def connect() -> Link:
        from terminal.doors.relay import Relay

        return Relay(settings)

    return Output("relay", connect, frozenset({Decision.ACCEPT, Decision.ERROR, TEST}))


def osdp_output(settings: OsdpSettings) -> Output:
    def connect() -> Link:
        from terminal.doors.panel import Panel

        return Panel(settings)

    return Output("osdp", connect, frozenset({Decision.ACCEPT, TEST}))


def mqtt_output(settings: MqttSettings, name: str, *, resident: bool) -> Output:
    def connect() -> Link:
        from terminal.doors.broker import Broker

        return Broker(settings, name, resident=resident)

    return Output("mqtt", connect, frozenset({*Decision, TEST}))


@contextmanager
def running(outputs: list[Output]) -> Iterator[None]:
    for output in outputs:
        output.start()
    try:
        yield
    finally:
        for output in outputs:
            output.stop()
        for output in outputs:
            output.join()


@contextmanager
def quietly_running(outputs: list[Output]) -> Iterator[None]:
    """For a caller that reports their troubles itself."""
    logging.getLogger(__package__).addHandler(hush := logging.NullHandler())
    try:
        with running(outputs):
            yield
    finally:
        logging.getLogger(__package__).removeHandler(hush)


def announce(outputs: Iterable[Output], gallery: Gallery, outcome: Outcome) -> None:
    person = outcome.person
    name, card = (person.name, gallery.credentials.of(person.key).card) if person else (None, None)
    waited = max(time.time() - outcome.time.timestamp(), 0)  # for the log, if the gallery was busy
    expires = time.monotonic() + FRESH - waited
    notice = Notice(outcome.decision, outcome.reason, outcome.time, name, card, expires)
    for output in outputs:
        output.post(notice)


def status_of(output: Output) -> StatusItem:
    trouble = output.trouble
    if trouble and trouble != STARTING:
        return StatusItem(output.name, "down", ok=False)
    if output.missed:
        return StatusItem(output.name, "missed one", ok=False)
    return StatusItem(output.name, trouble or "ready")


def try_out(output: Output, card: str | None) -> str | None:
    """Sends a test through an output by itself. Says why that failed, or None."""
    with quietly_running([output]):
        output.wait_for_link()
        output.post(Notice(TEST, "a test of this output", card=card))
        while output.busy:
            time.sleep(TICK)
        return output.missed or output.trouble
