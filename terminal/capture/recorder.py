"""Frames saved as a burst folder that replays to the same frames."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terminal.scan import Floats, Frame, InputError

# Depth units a metre: most cameras, the L515, Kinect data sets, the SR300.
USUAL_SCALES = (1000, 4000, 5000, 8000)
FINE_SCALE = 10_000  # the D405's, which also holds whole millimetres exactly, as far as 6.5 m
# So many depths that all lie on a scale's steps do not do so by chance.
TELLING_DEPTHS = 16


@dataclass
class Recorder:
    """Writes one recording. However `record` ends, the folder holds `count` whole frames."""

    folder: Path
    count: int = 0

    def __post_init__(self) -> None:
        empty = self.folder.is_dir() and not any(self.folder.iterdir())
        if os.path.lexists(self.folder) and not empty:
            raise InputError(f"{self.folder}: already exists; record under a new name")

    def record(self, frames: Iterable[Frame]) -> None:
        stream = iter(frames)
        if (first := next(stream, None)) is None:
            return
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        (self.folder / "depth").mkdir(0o700)
        try:
            self._write(first, chain([first], stream))
        except OSError as error:
            raise InputError(f"{self.folder}: cannot write: {error.strerror or error}") from None
        finally:
            self._trim()

    def _write(self, first: Frame, frames: Iterable[Frame]) -> None:
        scale = depth_scale(first.depth)
        with self._create("intrinsic.json") as file:
            file.write(json.dumps(_intrinsics(first, scale), indent=2).encode())
        with self._create("timestamps.txt") as times:
            for number, frame in enumerate(frames):
                if (frame.lens, frame.depth.shape) != (first.lens, first.depth.shape):
                    raise InputError("the camera changed its resolution or its intrinsics")
                # The time goes first and the image takes its name last, so that even after a
                # kill every image is whole and has a time.
                times.write(f"{float(frame.time)!r}\n".encode())
                times.flush()
                with self._create("frame.part") as file:
                    Image.fromarray(_steps(frame.depth, scale)).save(file, "png", compress_level=1)
                (self.folder / "frame.part").rename(self.folder / "depth" / f"{number:08}.png")

    def _create(self, name: str) -> BinaryIO:
        return open(self.folder / name, "xb", opener=lambda at, flags: os.open(at, flags, 0o600))

    def _trim(self) -> None:
        """Remove what was written of an unfinished frame. This needs no free space."""
        (self.folder / "frame.part").unlink(missing_ok=True)
        self.count = sum(1 for _ in (self.folder / "depth").iterdir())
        if self.count:
            with (self.folder / "timestamps.txt").open("r+b") as times:
                times.truncate(sum(map(len, islice(times, self.count))))
            return
        for name in ("intrinsic.json", "timestamps.txt"):
            (self.folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (self.folder / "depth").rmdir()
            self.folder.rmdir()


def depth_scale(depth: Floats) -> int:
    """The units a metre in which the camera measured this image."""
    depths = np.unique(depth)
    for scale in USUAL_SCALES if len(depths) >= TELLING_DEPTHS else ():
        replayed = np.multiply(_steps(depths, scale), 1000 / scale, dtype=np.float32)
        if np.array_equal(replayed, depths):
            return scale
    return FINE_SCALE


def _steps(depth: Floats, scale: int) -> NDArray[np.uint16]:
    """Depth as a PNG holds it. What is too far to hold becomes no depth."""
    steps = np.rint(depth * np.float32(scale / 1000))
    return np.where(steps <= np.iinfo(np.uint16).max, steps, 0).astype(np.uint16)


def _intrinsics(frame: Frame, scale: int) -> dict[str, object]:
    (height, width), lens = frame.depth.shape, frame.lens
    columns = (lens.fx, 0, 0, 0, lens.fy, 0, lens.cx, lens.cy, 1)
    matrix = [float(entry) for entry in columns]
    return {"width": width, "height": height, "intrinsic_matrix": matrix, "depth_scale": scale}
