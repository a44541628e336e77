"""What can happen in front of the simulated camera. A script is a list of these acts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, repeat

import numpy as np

from terminal.capture.simulation.decoys import DECOYS
from terminal.capture.simulation.heads import Cover

# Yaw and pitch: straight ahead, the person's own left and right, up, and down
GUIDED_TURNS = ((0, 0), (15, 0), (-15, 0), (0, -15), (0, 15))
HOLD, TURN = 0.6, 0.7  # seconds in each of those, and on the way to the next
REGULARS = 8  # how many different people come to an unscripted door


@dataclass(frozen=True)
class Visitor:
    """The person whom `render_scan` draws for this number, at the camera's seed."""

    number: int
    expression: str = "neutral"
    cover: Cover | None = None


@dataclass(frozen=True)
class Stance:
    """A visitor or the name of a decoy, at one moment."""

    subject: Visitor | str
    offset: tuple[float, float, float] = (0, 0, 0)
    """From the best place for a face, in camera axes."""
    angles: tuple[float, float, float] = (0, 0, 0)
    """Yaw, pitch and roll."""


@dataclass(frozen=True)
class Act:
    label: str
    seconds: float
    """How long it lasts, between walking up and leaving. Infinity waits to be dismissed."""
    cast: Callable[[float], list[Stance]]
    """Who is where, so many seconds after arriving."""
    walks: bool = True
    """Whether the cast walk up and leave, or are there from the first frame to the last."""


def empty_room(seconds: float = 1.0) -> Act:
    return Act("an empty room", seconds, lambda _: [], walks=False)


def visit(
    who: Visitor | int,
    seconds: float = 3.0,
    offset: tuple[float, float, float] = (0, 0, 0),
    angles: tuple[float, float, float] = (0, 0, 0),
) -> Act:
    """Someone looks at the camera, or with an offset or angles, stands badly."""
    return Act("a visit", seconds, lambda _: [Stance(_visitor(who), offset, angles)])


def enrolment(who: Visitor | int, seconds: float = 14.0) -> Act:
    """Someone makes the guided turns, over and over. One round takes 6.5 s."""

    def cast(time: float) -> list[Stance]:
        step, since = divmod(time, HOLD + TURN)
        start, end = (np.array(GUIDED_TURNS[(int(step) + i) % len(GUIDED_TURNS)]) for i in (0, 1))
        share = math.sin(math.pi / 2 * max(since - HOLD, 0) / TURN) ** 2
        yaw, pitch = start + share * (end - start)
        return [Stance(_visitor(who), angles=(yaw, pitch, 0))]

    return Act("an enrolment", seconds, cast)


def decoy(kind: str = "bent_print", seconds: float = 3.0) -> Act:
    if kind not in DECOYS:
        raise ValueError(f"{kind!r} is not one of {', '.join(DECOYS)}")
    return Act("a decoy", seconds, lambda _: [Stance(kind)])


def pair(left: Visitor | int, right: Visitor | int, seconds: float = 3.0) -> Act:
    """Two people look in, side by side."""
    stances = [
        Stance(_visitor(left), (-120, 0, 70), (12, 0, 0)),
        Stance(_visitor(right), (120, 15, 100), (-12, 0, 0)),
    ]
    return Act("two at once", seconds, lambda _: stances)


def passer_by(who: Visitor | int | None, passer: Visitor | int, seconds: float = 3.0) -> Act:
    """Someone crosses the room every 3 s and glances in, behind `who` or behind nobody."""

    def cast(time: float) -> list[Stance]:
        crossing = Stance(_visitor(passer), (1000 * (time % 3 - 1.5), -60, 950), (25, 0, 0))
        return [crossing] if who is None else [Stance(_visitor(who)), crossing]

    return Act("a passer-by", seconds, cast, walks=who is not None)


def swap(
    first: Visitor | int, second: Visitor | int, seconds: float = 3.0, then: float = 3.0
) -> Act:
    """After `seconds`, another face is in the very same place, from one frame to the next."""

    def cast(time: float) -> list[Stance]:
        return [Stance(_visitor(first if time < seconds else second))]

    return Act("a swap", seconds + then, cast)


def waiting() -> Iterator[Act]:
    """An empty room for ever, in acts so short that the next visitor comes at once."""
    return repeat(empty_room(0.1))


def regulars() -> Iterator[Act]:
    """The same few people for ever, in turn. Each looks round for long enough to be enrolled."""
    for turn in count():
        yield enrolment(turn % REGULARS, 7.0)
        yield empty_room(2.0)


def _visitor(who: Visitor | int) -> Visitor:
    return who if isinstance(who, Visitor) else Visitor(who)
