"""Files that only their owner can read, and that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

OWNER_ONLY = 0o600


def side_files(path: Path) -> list[Path]:
    """What SQLite may keep beside a database."""
    return [Path(f"{path.resolve()}-{suffix}") for suffix in ("wal", "shm", "journal")]


def create_private(path: Path) -> None:
    path.touch(OWNER_ONLY, exist_ok=False)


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


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """An empty private file, which takes the place of `path` if the block succeeds."""
    path = path.resolve()
    descriptor, name = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    os.close(descriptor)
    draft = Path(name)
    try:
        yield draft
        flush_to_disk(draft)
        for stale in side_files(path):
            stale.unlink(missing_ok=True)
        draft.replace(path)
        flush_to_disk(path)
    finally:
        for leftover in (draft, *side_files(draft)):
            leftover.unlink(missing_ok=True)
