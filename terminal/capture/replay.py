"""Scan files and recordings, read into the frames that a camera would have given."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from terminal.capture.formats import meshes, png, vivid
from terminal.capture.formats.intrinsics import Hints
from terminal.scan import Cloud, Frame, Scan

__all__ = ["Hints", "Recording", "read_scan"]

NO_HINTS = Hints()
MAX_FRAMES = 90


class Recording:
    """Every frame of a depth image, a burst folder or a RealSense recording."""

    def __init__(self, path: Path | str, hints: Hints = NO_HINTS) -> None:
        self.name = str(path)
        self._path, self._hints = Path(path), hints

    def frames(self) -> Iterator[Frame]:
        return png.frames(self._path, self._hints)


def read_scan(path: Path | str, hints: Hints = NO_HINTS) -> Scan:
    """Any scan file or burst folder. Raises InputError, naming the file, if it is not one."""
    if str(path).lower().endswith((".abs", ".abs.gz")):
        return Scan(str(path), Cloud(vivid.read_abs(Path(path))))
    if str(path).lower().endswith((".ply", ".obj", ".stl", ".pcd")):
        return Scan(str(path), meshes.read_mesh(Path(path)))
    return Scan(str(path), tuple(islice(Recording(path, hints).frames(), MAX_FRAMES)))
