"""Where frames come from: one protocol for our own drivers and for other scanners."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from typing import Protocol

from terminal.capture.replay import NO_HINTS, Hints, Recording
from terminal.scan import Frame, InputError

PLUG_INS = "faceterm.sources"


@dataclass(frozen=True)
class Outage:
    """Stands in for frames while a live camera is away."""

    reason: str
    """One line for the operator: what is wrong, and what to check."""
    starting: bool = False
    """Nothing is wrong so far, and frames should follow in a few seconds."""


class FrameSource(Protocol):
    @property
    def name(self) -> str:
        """What the log and the status line call it."""

    @property
    def live(self) -> bool:
        """Whether the frames show who is at the door now. Only then may they open it."""

    def frames(self) -> Iterator[Frame | Outage]:
        """Frames in order of time. Closing the iterator releases the camera.

        A live source never ends and never blocks for 2 s: it gives its newest frame, or an
        Outage. A recording gives every frame, then ends.
        """


def open_source(spec: str, hints: Hints = NO_HINTS) -> FrameSource:
    """The source that a user named: `DRIVER`, `DRIVER:ADDRESS` or the path of a recording."""
    driver, _, address = spec.partition(":")
    if driver.lower() == "realsense":
        from terminal.capture.realsense.live import RealSense

        return RealSense(address.strip())
    scanners = entry_points(group=PLUG_INS)
    if driver in scanners.names:
        scanner: FrameSource = scanners[driver].load()(address)
        return scanner
    if not Path(spec).exists():
        known = ", ".join(["realsense", "realsense:SERIAL", "simulated", *sorted(scanners.names)])
        raise InputError(f"{spec}: no such recording or source; give a recording or one of {known}")
    return Recording(spec, hints)


def unbroken(source: FrameSource) -> Generator[Frame]:
    """A source's frames, for a command that cannot wait: an outage raises InputError."""
    for item in source.frames():
        if isinstance(item, Frame):
            yield item
        elif not item.starting:
            raise InputError(item.reason)
