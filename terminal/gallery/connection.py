"""Connecting to a file, and refusing one that is not a sound gallery of a known format."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from terminal.gallery import schema
from terminal.gallery.files import side_files
from terminal.scan import InputError

PATIENCE = 30.0  # seconds to wait for another process; restoring 100,000 people takes less
CHECKED_WHOLE = 16_000_000  # bytes: up to here, checking every page at each opening goes unnoticed


class DamagedError(InputError):
    """The file cannot be read as a database: it is damaged, something else, or locked by a key."""


def driver(encrypted: bool) -> Any:
    if not encrypted:
        return sqlite3
    try:
        import sqlcipher3
    except ImportError as error:
        raise InputError(
            "an encrypted gallery needs SQLCipher: install face-terminal[encryption]"
        ) from error
    return sqlcipher3


def connect(path: Path | None, key: str | None, mode: str = "mode=rw") -> sqlite3.Connection:
    """A connection that commits each statement. An empty key opens a plain file in SQLCipher."""
    address = ":memory:" if path is None else f"{path.resolve().as_uri()}?{mode}"
    connection: sqlite3.Connection = driver(key is not None).connect(
        address, uri=True, timeout=PATIENCE, isolation_level=None, check_same_thread=False
    )
    if key:
        connection.execute("PRAGMA cipher_log_level = NONE")
        connection.execute(f'PRAGMA key = "{key}"')
    # Sorting would otherwise spill names into temporary files.
    connection.execute("PRAGMA temp_store = MEMORY")
    return connection


def connect_to_read(path: Path, key: str | None) -> sqlite3.Connection:
    """A connection that changes no byte of the file and leaves no new file behind."""
    log, _, journal = side_files(path)
    if _holds_bytes(log) or _holds_bytes(journal):
        mode = "mode=ro"  # or closing would fold them into the file
    elif os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK):
        # A writer may start at any time, and SQLite's locks live in side files.
        # Only a connection that could write removes them again.
        mode = "mode=rw"
    else:
        mode = "mode=ro" if log.exists() else "immutable=1"
    connection = connect(path, key, mode)
    connection.execute("PRAGMA query_only = ON")
    return connection


def _holds_bytes(file: Path) -> bool:
    with suppress(FileNotFoundError):
        return file.stat().st_size > 0
    return False


def damaged(path: object, cause: object) -> DamagedError:
    return DamagedError(f"{path} is damaged ({cause}): `faceterm restore` takes a sound backup")


@contextmanager
def explained(path: object, key: str | None) -> Iterator[None]:
    """Turn SQLite's complaints about the file or the disk into one line that names the file."""
    errors = driver(key is not None)
    try:
        yield
    except (errors.IntegrityError, errors.ProgrammingError):
        raise
    except errors.DatabaseError as error:
        cause = str(error)
        if "not a database" in cause:
            doubt = "has another key" if key else "is encrypted and needs its key_file"
            raise DamagedError(f"{path} is not a gallery, is damaged, or {doubt}") from error
        if "malformed" in cause or "decode" in cause or "file format" in cause:
            raise damaged(path, "SQLite cannot make sense of it") from error
        if "locked" in cause:
            raise InputError(f"{path} is in use by another program: try again") from error
        if "full" in cause or "I/O" in cause:
            raise InputError(f"{path}: {cause}; check the disk and its free space") from error
        raise InputError(f"cannot use {path}: {cause}") from error


def vet(path: Path, key: str | None) -> int:
    """The file's format version, or 0 if it is empty. The file is only read."""
    if not path.is_file():
        raise InputError(f"there is no file {path}: check the name")
    try:
        with explained(path, key), closing(connect_to_read(path, key)) as connection:
            return _version(path, connection)
    except DamagedError:
        if key and is_plain(path):
            raise InputError(
                f"{path} is not encrypted, but a key file is set: "
                f"run `faceterm encrypt --gallery {path}`"
            ) from None
        raise


def is_plain(path: Path) -> bool:
    try:
        with explained(path, ""), closing(connect_to_read(path, "")) as connection:
            connection.execute("PRAGMA user_version")
    except DamagedError:
        return False
    return True


def _version(path: Path, connection: sqlite3.Connection) -> int:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if path.stat().st_size == 1:  # which SQLite takes for an empty file
        raise DamagedError(f"{path} is not a gallery")
    if (application, version, tables) == (0, 0, 0):
        return 0
    if application != schema.APPLICATION_ID or version < 1:
        raise InputError(f"{path} is another program's database, not a gallery")
    if version > len(schema.MIGRATIONS):
        raise InputError(
            f"{path} is from a newer version (format {version}, and this one reads up to "
            f"{len(schema.MIGRATIONS)}): upgrade face-terminal"
        )
    small = path.stat().st_size <= CHECKED_WHOLE
    if small and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise damaged(path, "its pages do not add up")
    return int(version)
