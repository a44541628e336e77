"""Files that only their owner can read, and that appear whole or not at all."""

import glob
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from terminal.scan import InputError

OWNER_ONLY = 0o600
DRAFT = ".partial"
MARK = 4  # random bytes in a draft's name


def side_files(path: Path) -> list[Path]:
    """What SQLite may keep beside a database."""
    return [Path(f"{path.resolve()}-{suffix}") for suffix in ("wal", "shm", "journal")]


def create_private(path: Path) -> None:
    """Make an empty file, or raise FileExistsError."""
    _require_folder(path)
    path.resolve().touch(OWNER_ONLY, exist_ok=False)


def _require_folder(path: Path) -> None:
    if not path.resolve().parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")


def make_private(path: Path) -> None:
    """Close a gallery to others, as one that was copied into place may not be."""
    for file in (path, *side_files(path)):
        with suppress(FileNotFoundError):
            if file.stat().st_mode & 0o077:
                file.chmod(OWNER_ONLY)


def flush_to_disk(path: Path) -> None:
    """Make a file and its name survive a power cut."""
    for each in (path, path.parent) if os.name == "posix" else (path,):
        descriptor = os.open(each, os.O_RDONLY if each.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def discard_drafts(path: Path) -> None:
    """Remove what a program left when it was killed while drafting this file."""
    path = path.resolve()
    for draft in path.parent.glob(f"{glob.escape(path.name)}.{'[0-9a-f]' * 2 * MARK}{DRAFT}*"):
        draft.unlink(missing_ok=True)


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """An empty private file beside `path`, which is gone afterwards unless it was published."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file: give the name of one")
    _require_folder(path)
    discard_drafts(path)
    draft = Path(f"{path.resolve()}.{secrets.token_hex(MARK)}{DRAFT}")
    create_private(draft)
    try:
        yield draft
    finally:
        for leftover in (draft, *side_files(draft)):
            leftover.unlink(missing_ok=True)


def publish(draft: Path, path: Path) -> None:
    """Put a finished draft in the place of `path`, in one step."""
    path = path.resolve()
    if path.exists() and path.stat().st_uid != draft.stat().st_uid:
        # An administrator must not take the file away from the service that uses it.
        with suppress(PermissionError):
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
    flush_to_disk(draft)
    for stale in side_files(path):
        stale.unlink(missing_ok=True)
    draft.replace(path)
    flush_to_disk(path)


def wipe(file: BinaryIO) -> None:
    """Overwrite an open file with zeros, provided that no name leads to it any more."""
    status = os.fstat(file.fileno())
    if status.st_nlink == 0:
        while remaining := status.st_size - file.tell():
            file.write(bytes(min(remaining, 1 << 20)))
        file.flush()
        os.fsync(file.fileno())
