"""The kiosk's logic with nothing at stake: no door, no log and no lockout."""

from collections.abc import Iterable, Iterator

import numpy as np

from terminal.engine.reference import reference
from terminal.engine.surface import CELL, LEFT, TOP
from terminal.gallery.recogniser import Recogniser
from terminal.kiosk.glimpses import GLIMPSE
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.policy import Policy
from terminal.kiosk.view import Outcome
from terminal.scan import Frame, Lens


def rehearse(
    recogniser: Recogniser, frames: Iterable[Frame], time_zone: str | None = None
) -> Iterator[Outcome]:
    """Each visit's outcome by face alone, as soon as it is decided."""
    kiosk = Kiosk(recogniser, rehearsal=True, policy=Policy(time_zone=time_zone))
    outcomes: list[Outcome] = []
    kiosk.doorkeeper.listeners.append(outcomes.append)
    for frame in frames:
        kiosk.see(frame)
        yield from outcomes
        outcomes.clear()
    kiosk.end()
    yield from outcomes


def warm_up(recogniser: Recogniser) -> None:
    """Shows the average face to the engine, so that no visitor waits for its kernels to load."""
    distance, margin, average = 600.0, 40, reference()
    depth = np.pad((distance + average.depth) * average.seen, margin).astype(np.float32)
    lens = Lens(distance / CELL, distance / CELL, margin - LEFT / CELL, margin - TOP / CELL)
    list(rehearse(recogniser, [Frame(depth, lens)] * GLIMPSE))
