"""How much a scan may hold. Each limit is checked before the memory for it is taken."""

from pathlib import Path

from terminal.scan import InputError

MAX_PIXELS = 4096 * 4096  # the largest depth cameras give about 5 million
MAX_POINTS = 10_000_000  # a dense photogrammetry head has 1 to 3 million
MAX_TRIANGLES = 2 * MAX_POINTS
MAX_BYTES = 512 * 2**20  # on disk or unzipped; a Vivid scan is 13 MB
MAX_TABLE_BYTES = 64 * 2**20  # a manifest of a million scans


def check_bytes(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{path}: holds more than the limit of {limit // 2**20} MB; crop it or split it"
        )


def check_pixels(path: Path, rows: int, columns: int) -> None:
    if rows < 1 or columns < 1:
        raise damaged(path, f"its size is {columns} x {rows} pixels")
    if rows * columns > MAX_PIXELS:
        raise InputError(
            f"{path}: {columns} x {rows} pixels is over the limit of {MAX_PIXELS:,}; "
            "crop it to the head"
        )


def check_counts(path: Path, points: int = 0, triangles: int = 0) -> None:
    for count, limit, kind in (points, MAX_POINTS, "points"), (triangles, MAX_TRIANGLES, "faces"):
        if count > limit:
            raise InputError(
                f"{path}: {count:,} {kind} is over the limit of {limit:,}; crop or decimate it"
            )


def damaged(path: Path, sign: str) -> InputError:
    return InputError(f"{path}: cut off or damaged ({sign}); save or copy it again")
