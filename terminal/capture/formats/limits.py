"""How much a scan may hold. Each limit is checked before the memory for it is taken."""

import stat
from pathlib import Path

from terminal.scan import InputError

MAX_PIXELS = 4096 * 4096  # the largest depth cameras give about 5 million
MAX_POINTS = 10_000_000  # a dense photogrammetry head has 1 to 3 million
MAX_BYTES = 512 * 2**20  # on disk or unzipped; a Vivid scan is 13 MB
MAX_SIDE_BYTES = 16 * 2**20  # intrinsics and time stamps: 10 hours of stamps at 30 a second


def check_file(path: Path, limit: int = MAX_BYTES) -> int:
    """The size of a file that is there, holds something and is within the limit."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(f"{path}: no such file or folder") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path}: not an ordinary file")
    if not status.st_size:
        raise InputError(f"{path}: the file is empty; save or copy it again")
    check_bytes(path, status.st_size, limit)
    return status.st_size


def read_file(path: Path, limit: int = MAX_BYTES) -> bytes:
    check_file(path, limit)
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def check_bytes(path: Path, size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(
            f"{path}: holds {size / 2**20:,.0f} MB, over the limit of {limit // 2**20} MB"
        )


def check_pixels(path: Path, rows: int, columns: int) -> None:
    if rows < 1 or columns < 1:
        raise damaged(path, f"its size is {columns} x {rows} pixels")
    if rows * columns > MAX_PIXELS:
        raise InputError(
            f"{path}: {columns} x {rows} pixels is over the limit of {MAX_PIXELS:,}; "
            "crop it to the head"
        )


def check_points(path: Path, count: int, kind: str = "points", limit: int = MAX_POINTS) -> None:
    if count > limit:
        raise InputError(
            f"{path}: {count:,} {kind} is over the limit of {limit:,}; crop or decimate the scan"
        )


def damaged(path: Path, sign: str) -> InputError:
    return InputError(f"{path}: cut off or damaged ({sign}); save or copy it again")
