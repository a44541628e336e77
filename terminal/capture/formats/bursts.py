"""Depth PNGs, alone or in a folder: `depth/*.png`, `intrinsic.json` and `timestamps.txt`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from terminal.capture.formats.disk import inside, listing, read_text
from terminal.capture.formats.intrinsics import Hints, find_intrinsics, to_frame
from terminal.capture.formats.png import read_depth_image
from terminal.scan import FRAME_RATE, Frame, InputError


@dataclass(frozen=True)
class Burst:
    """Depth images that are not yet decoded."""

    files: list[Path]
    times: list[float]
    camera: Hints

    def frames(self, step: int = 1) -> Iterator[Frame]:
        for file, time in zip(self.files[::step], self.times[::step], strict=True):
            yield to_frame(file, read_depth_image(file), self.camera, time)


def is_burst(folder: Path) -> bool:
    return bool(inside(folder, "depth"))


def open_image(path: Path, hints: Hints) -> Burst:
    """One PNG, which may be a frame inside a burst folder."""
    camera = find_intrinsics(path.parent, hints)
    if path.absolute().parent.name.lower() == "depth":
        camera = find_intrinsics(path.absolute().parent.parent, camera)
    return Burst([path], [0.0], camera)


def open_folder(folder: Path, hints: Hints) -> Burst:
    """A burst folder, or the `depth` folder inside one."""
    depth = inside(folder, "depth")
    if depth is None and folder.absolute().name.lower() == "depth":
        folder, depth = folder.absolute().parent, folder
    files = [file for file in listing(depth) if file.suffix.lower() == ".png"] if depth else []
    if not files:
        raise InputError(
            f"{folder}: a folder with no depth/*.png in it; name a burst folder or a scan file"
        )
    stamps = inside(folder, "timestamps.txt")
    times = (
        _read_times(stamps, len(files)) if stamps else [i / FRAME_RATE for i in range(len(files))]
    )
    return Burst(files, times, find_intrinsics(folder, hints))


def _read_times(path: Path, count: int) -> list[float]:
    """A recording that lost power may have stamps for frames that never reached the disk."""
    times: list[float] = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        try:
            time = float(line)
        except ValueError:
            time = math.nan
        if not math.isfinite(time) or (times and time < times[-1]):
            raise InputError(
                f"{path}, line {number}: {line[:40]!r} is not the next time in seconds; "
                "mend it, or remove the file to assume 30 frames a second"
            )
        times.append(time)
        if len(times) == count:
            return times
    raise InputError(
        f"{path}: has {len(times)} times for {count} frames; "
        "complete it, or remove it to assume 30 frames a second"
    )
