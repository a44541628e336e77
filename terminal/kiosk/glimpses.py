"""Frames in short runs, each of which says whose face it shows before it may count as evidence.

Two people can trade places between one frame and the next, so tracking alone proves nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from terminal.engine.code import Code, encode
from terminal.engine.fusion import Fusion
from terminal.engine.model import ShapeModel
from terminal.engine.pose import Pose
from terminal.engine.registration import NoFaceError, face_points, finish
from terminal.engine.surface import Surface
from terminal.kiosk.continuity import odds
from terminal.kiosk.tracking import Scene
from terminal.scan import Floats

GLIMPSE = 3  # frames
CLOSER = 0.8  # of the distance, at which stereo noise has fallen by over a third


@dataclass(frozen=True, eq=False)
class Sample:
    """The face in one frame."""

    points: Floats
    pose: Pose


@dataclass(frozen=True, eq=False)
class Glimpse:
    samples: tuple[Sample, ...]
    code: Code
    unbroken: bool
    """The face was followed all the way from the glimpse before."""

    @property
    def pose(self) -> Pose:
        return self.samples[-1].pose


class Glimpses:
    def __init__(self, model: ShapeModel) -> None:
        self._model = model
        self._samples: list[Sample] = []
        self._unbroken = False
        self.trouble: str | None = None
        """Why the latest run of frames gave no glimpse."""

    def take(self, scene: Scene) -> Glimpse | None:
        """A glimpse every few frames, while there is one usable face."""
        if not scene.followed or scene.crowded:
            self._samples, self._unbroken = [], False
        if scene.face is None:
            self.trouble = None
        elif not scene.crowded:
            self._samples.append(Sample(face_points(scene.frame, scene.face), scene.face))
        return self.flush() if len(self._samples) == GLIMPSE else None

    def flush(self) -> Glimpse | None:
        """The glimpse that the frames in hand make, however few."""
        samples, unbroken = tuple(self._samples), self._unbroken
        self._samples, self._unbroken, self.trouble = [], False, None
        try:
            code = _code_of(samples, self._model) if samples else None
        except NoFaceError as error:
            code, self.trouble = None, str(error)
        self._unbroken = code is not None
        return Glimpse(samples, code, unbroken) if code else None


class Evidence:
    """Glimpses of one person, fused."""

    def __init__(self, first: Glimpse) -> None:
        self._start(first)

    @property
    def frames(self) -> int:
        return self._fusion.frames

    def add(self, glimpse: Glimpse) -> None:
        if glimpse.pose.shift[2] < CLOSER * self._first.pose.shift[2]:
            self._start(glimpse)
            return
        for sample in glimpse.samples:
            self._fusion.add(sample.points, sample.pose)
        self._last = glimpse.samples[-1]

    def surface(self) -> Surface:
        """Raises NoFaceError if it is unfit to match."""
        return finish(self._fusion)[0]

    def holds_one_face(self, model: ShapeModel) -> bool:
        """Whether the last frame shows who the first did, which a glimpse's average can hide."""
        if self._first is self._last:
            return True
        try:
            first, last = (_code_of([sample], model) for sample in (self._first, self._last))
        except NoFaceError:
            return False
        return odds(first, last, model) > 0

    def _start(self, glimpse: Glimpse) -> None:
        self._fusion = _fused(glimpse.samples)
        self._first, self._last = glimpse.samples[0], glimpse.samples[-1]


def _fused(samples: Sequence[Sample]) -> Fusion:
    fusion = Fusion(samples[0].points, samples[0].pose)
    for sample in samples[1:]:
        fusion.add(sample.points, sample.pose)
    return fusion


def _code_of(samples: Sequence[Sample], model: ShapeModel) -> Code:
    return encode(finish(_fused(samples))[0], model)
