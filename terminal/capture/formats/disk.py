"""Files and folders as users keep them: missing, zipped, in any letter case, numbered loosely."""

import io
import json
import os
import re
import stat
import zlib
from pathlib import Path

from isal import igzip, isal_zlib

from terminal.capture.formats.limits import MAX_BYTES, MAX_TABLE_BYTES, check_bytes, damaged
from terminal.scan import InputError


def check_file(path: Path, limit: int | None = None) -> None:
    """Passes an ordinary file that holds something, and no more than the limit."""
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
    if limit:
        check_bytes(path, status.st_size, limit)


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    check_file(path, limit)
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    data = read_bytes(path, MAX_TABLE_BYTES)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'{path}, line {line}: not UTF-8 text; save it as UTF-8 ("CSV UTF-8" in a spreadsheet)'
        ) from None


def read_unzipped(path: Path) -> bytes:
    """The file's bytes, through gzip if they are zipped, whatever its name says."""
    data = read_bytes(path)
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        # The last four bytes state the size. A cut-off file has noise there, so a size past the
        # limit is proved by unzipping without keeping anything.
        if int.from_bytes(data[-4:], "little") > MAX_BYTES:
            check_bytes(
                path, igzip.GzipFile(fileobj=io.BytesIO(data)).seek(MAX_BYTES + 1), MAX_BYTES
            )
        text: bytes = igzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (EOFError, OSError, isal_zlib.error, zlib.error):
        raise damaged(path, "it does not unzip") from None
    check_bytes(path, len(text), MAX_BYTES)
    return text


def inside(folder: Path, *names: str) -> Path | None:
    """The first of these that the folder holds, in the letter cases that people and Windows use."""
    for name in names:
        shouted = Path(name).stem + Path(name).suffix.upper()
        for spelling in (name, shouted, name.capitalize(), name.upper()):
            if os.path.exists(folder / spelling):  # noqa: PTH110 (Path.exists can raise)
                return folder / spelling
    return None


def listing(folder: Path) -> list[Path]:
    """What a folder shows, in natural order: scan2 comes before scan10."""
    try:
        shown = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    return sorted(shown, key=lambda path: (_natural(path.name), path.name))


def _natural(name: str) -> list[str | int]:
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]
