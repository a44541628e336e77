"""Where frames come from: one protocol for our own drivers and for other scanners."""

import math
import os
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Protocol

from terminal.capture.formats.intrinsics import Hints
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


def open_source(spec: str, hints: Hints | None = None) -> FrameSource:
    """The source that a user named: `DRIVER`, `DRIVER:ADDRESS` or the path of a recording."""
    # Each is imported when it is chosen, so that a missing camera is reported at once.
    driver, _, address = spec.partition(":")
    if driver.lower() == "realsense":
        from terminal.capture.realsense.live import RealSense

        return RealSense(address.strip())
    if spec.lower() == "simulated":
        from terminal.capture.simulation.acts import regulars
        from terminal.capture.simulation.camera import Paced, SimulatedCamera

        return Paced(SimulatedCamera(idle=regulars()))
    scanners = entry_points(group=PLUG_INS)
    if driver in scanners.names:
        try:
            scanner: Callable[[str], FrameSource] = scanners[driver].load()
        except ImportError as error:
            raise InputError(f"{spec}: its driver does not load ({error}); reinstall it") from None
        return scanner(address)
    if not os.path.exists(spec):  # noqa: PTH110 (Path takes an empty name for this folder)
        known = ", ".join(["realsense", "realsense:SERIAL", "simulated", *sorted(scanners.names)])
        raise InputError(f"{spec}: no such recording or source; give a recording or one of {known}")
    from terminal.capture.replay import Recording

    return Recording(spec, hints or Hints())


def unbroken(source: FrameSource, seconds: float | None = None) -> Generator[Frame]:
    """So many seconds of frames, for a command that cannot wait: an outage raises InputError."""
    end = None
    for item in source.frames():
        if isinstance(item, Frame):
            end = item.time + (seconds or math.inf) if end is None else end
            if item.time >= end:
                return
            yield item
        elif not item.starting:
            raise InputError(item.reason)
