"""Scan files and recordings, read into the frames or points that a camera would have given."""

from collections.abc import Callable, Iterable, Iterator
from math import ceil
from pathlib import Path

from terminal.capture.formats import bursts, texas
from terminal.capture.formats.bosphorus import read_bnt
from terminal.capture.formats.disk import check_file
from terminal.capture.formats.intrinsics import Hints
from terminal.capture.formats.obj import read_obj
from terminal.capture.formats.pcd import read_pcd
from terminal.capture.formats.ply import read_ply
from terminal.capture.formats.png import DEPTH_INSTEAD
from terminal.capture.formats.snapshot import read_snapshot
from terminal.capture.formats.stl import read_stl
from terminal.capture.formats.vivid import read_abs
from terminal.capture.formats.vrml import read_wrl
from terminal.capture.formats.xyz import read_xyz
from terminal.scan import Cloud, Frame, InputError, Scan

__all__ = ["NO_HINTS", "SUFFIXES", "Hints", "Recording", "read_scan", "suffix"]

NO_HINTS = Hints()
MAX_FRAMES = 900  # in one scan: half a minute. A Recording has no limit.
MAX_FRAMES_KEPT = 32  # a second's worth; a longer scan is thinned evenly
MAX_PIXELS_KEPT = 2**27  # half a gigabyte of depth

_CLOUDS: dict[str, Callable[[Path], Cloud]] = {
    ".abs": read_abs,
    ".abs.gz": read_abs,
    ".bnt": read_bnt,
    ".obj": read_obj,
    ".pcd": read_pcd,
    ".ply": read_ply,
    ".stl": read_stl,
    ".wrl": read_wrl,
    ".xyz": read_xyz,
}
_REALSENSE = ".bag", ".db3"
_PHOTOS = ".bmp", ".gif", ".heic", ".jpeg", ".jpg", ".ppm", ".webp"
SUFFIXES = (".png", ".raw", *_REALSENSE, *_CLOUDS)


class Recording:
    """Every frame of a depth image, a burst folder or a RealSense recording, one at a time."""

    live = False

    def __init__(self, path: Path | str, hints: Hints = NO_HINTS) -> None:
        self.name = str(path)
        self._path, self._hints = Path(path), hints

    def frames(self) -> Iterator[Frame]:
        path, kind = self._path, suffix(self._path)
        if _is_folder(path):
            yield from bursts.open_folder(path, self._hints).frames()
            return
        check_file(path)
        if kind == ".png":
            yield from bursts.open_image(path, self._hints).frames()
        elif kind == ".raw":
            yield read_snapshot(path, self._hints)
        elif kind in _REALSENSE:
            from terminal.capture.realsense.playback import play

            yield from play(path)
        elif kind in _CLOUDS:
            raise InputError(f"{path}: a cloud or mesh, not a recording; use faceterm identify")
        elif kind in _PHOTOS:
            raise InputError(f"{path}: a photo or picture, which holds no depth; {DEPTH_INSTEAD}")
        else:
            raise InputError(f"{path}: not a kind of scan that is read: {' '.join(SUFFIXES)}")


def read_scan(path: Path | str, hints: Hints = NO_HINTS) -> Scan:
    """Any scan file or burst folder. Raises InputError, naming the file, if it is not one."""
    name, path = str(path), Path(path)
    if _is_folder(path):
        burst = bursts.open_folder(path, hints)
        _check_length(path, len(burst.files))
        return Scan(name, _gather(path, burst.frames(ceil(len(burst.files) / MAX_FRAMES_KEPT))))
    read_cloud = texas.read_range_image if texas.is_range_image(path) else _CLOUDS.get(suffix(path))
    if read_cloud:
        return Scan(name, read_cloud(path))
    return Scan(name, _gather(path, Recording(path, hints).frames()))


def suffix(path: Path) -> str:
    return ".abs.gz" if path.name.lower().endswith(".abs.gz") else path.suffix.lower()


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:  # check_file says why
        return False


def _gather(path: Path, frames: Iterable[Frame]) -> tuple[Frame, ...]:
    """Evenly spaced frames, from the first on, of a stream whose length is not known."""
    kept: list[Frame] = []
    step = 1
    for index, frame in enumerate(frames):
        _check_length(path, index + 1)
        if kept and frame.depth.shape != kept[0].depth.shape:
            raise InputError(f"{path}: its frames differ in size; keep one camera's in a scan")
        if index % step == 0:
            kept.append(frame)
        if len(kept) > min(MAX_FRAMES_KEPT, MAX_PIXELS_KEPT // frame.depth.size):
            kept, step = kept[::2], 2 * step
    if not kept:
        raise InputError(f"{path}: holds no depth frames; record it again")
    return tuple(kept)


def _check_length(path: Path, count: int) -> None:
    if count > MAX_FRAMES:
        raise InputError(
            f"{path}: over the limit of {MAX_FRAMES} frames for one scan; "
            "use faceterm replay for a long recording"
        )
