"""Whole copies of a gallery: backing up, restoring and encrypting."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from terminal.gallery.connection import (
    DamagedError,
    connect,
    connect_to_read,
    explained,
    is_plain,
    vet,
)
from terminal.gallery.files import draft_of, make_private, publish, side_files, wipe
from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import read_key, write_key
from terminal.gallery.revisions import DISABLED, Revisions
from terminal.gallery.store import SWEEP_PATIENCE, Store
from terminal.scan import InputError

REVOCATIONS = f"""
SELECT person, NULL FROM erased
UNION ALL SELECT person, part FROM revisions WHERE part GLOB '{DISABLED}*' AND revision % 2
"""


def backup(gallery: Gallery, path: Path, *, replace: bool = False) -> None:
    """Write the gallery as it is at one moment, under the same key. Others may go on using it."""
    store = gallery.store
    if store.path and path.resolve() in (store.path.resolve(), *side_files(store.path)):
        raise InputError(f"{path} is the gallery itself: name another file for the backup")
    if path.is_file() and not replace:
        raise InputError(f"{path} exists: name a new file, or give --yes to replace it")
    if path.is_file():
        vet(path, store.key)  # only an earlier backup is replaced, and never, say, the key file
    with draft_of(path) as draft:
        with store.connection() as source:
            _copy(source, draft, store.key, path)
        with Gallery(Store(draft, store.key, read_only=True, name=store.name)) as copy:
            _require_sound(copy)
        publish(draft, path)
    if not gallery.read_only:
        gallery.events.record("backup")


def vet_backup(source: Path, key_file: Path | None) -> str | None:
    """Refuse at a glance what cannot be a backup, and return the key that opens it."""
    key = read_key(key_file) if key_file else None
    if vet(source, key) == 0:
        raise InputError(f"{source} is empty, not a backup")
    return key


def restore(
    source: Path,
    path: Path,
    key_file: Path | None = None,
    *,
    replace: bool = False,
    terminal: str = "",
    in_fleet: bool = False,
) -> Path | None:
    """Check a backup and make it the gallery. A running kiosk follows.

    A file at `path` that cannot be read is set aside, and its new name is returned.
    In a fleet, whoever is erased or disabled stays so, and nobody is admitted until the next sync.
    """
    key = vet_backup(source, key_file)
    if path.exists() and path.samefile(source):
        raise InputError(f"{source} is the gallery itself: name a backup of it")
    with draft_of(path) as draft:
        with explained(source, key), closing(connect_to_read(source, key)) as connection:
            _copy(connection, draft, key, path)
        with Gallery(Store(draft, key, name=str(source)), terminal) as copy:
            _require_sound(copy)
            copy.events.record("restore")
            if in_fleet:
                _keep_revocations(path, copy)
                copy.standing.forfeit()
        if not path.exists():
            publish(draft, path)
            return None
        if not replace:
            raise InputError(f"{path} exists: give --yes to replace it with the backup")
        try:
            _overwrite(path, draft, key)
        except DamagedError:
            aside = _set_aside(path)
            publish(draft, path)
            return aside
    return None


def revocations(path: Path, key: str | None) -> list[tuple[int, str | None]]:
    """Who is shut out of a gallery, if it can be read, with the mark of disabling unless erased."""
    with suppress(DamagedError), explained(path, key):
        if path.exists() and vet(path, key):
            with closing(connect_to_read(path, key)) as live:
                return live.execute(REVOCATIONS).fetchall()
    return []


def encrypt(path: Path, key_file: Path, *, terminal: str = "") -> None:
    """Encrypt a gallery that nothing else has open. The key file is made if it is missing."""
    if path.is_file() and not is_plain(path):
        raise InputError(f"{path} is encrypted already, or is not a gallery")
    with Gallery(Store.open(path, "", create=False, read_only=False)) as plain:
        _require_sound(plain)
    if not key_file.exists():
        write_key(key_file)
    key = read_key(key_file)
    # Closing any handle on a file drops SQLite's locks on it, so this one outlasts the connection.
    with path.open("r+b") as old, explained(path, key), draft_of(path) as draft:
        with closing(connect(path, "")) as connection:
            _take_sole_use(path, connection, key)
            _export(connection, draft, key)
            with Gallery(Store(draft, key, name=str(path)), terminal) as copy:
                _require_sound(copy)
                copy.events.record("encrypt")
            publish(draft, path)
        wipe(old)


def _copy(source: sqlite3.Connection, draft: Path, key: str | None, name: Path) -> None:
    with explained(name, key), closing(connect(draft, key)) as target:
        source.backup(target, progress=_give_up_if_busy)
        target.execute("PRAGMA journal_mode = DELETE")  # one file, which reading never adds to


def _give_up_if_busy(status: int, _remaining: int, _total: int) -> None:
    """Left alone, a copy waits for a lock for ever."""
    if status == sqlite3.SQLITE_BUSY:
        raise InputError("the gallery is in use by another program: try again")


def _keep_revocations(path: Path, copy: Gallery) -> None:
    """Some may not have been sent yet. Of a gallery that is lost, the fleet tells the rest."""
    revisions = Revisions(copy.store)
    with copy.transaction() as db:
        for person, mark in revocations(path, copy.store.key):
            if mark is None:
                if copy.people.get(person):
                    copy.people.erase(person, "erased since the backup")
                revisions.count_erasure(person)
            elif copy.people.get(person) and mark not in revisions.of(person):
                revisions.count(person, mark)
                db.execute("UPDATE people SET enabled = 0 WHERE key = ?", [person])


def _require_sound(gallery: Gallery) -> None:
    if problems := gallery.check():
        raise InputError(problems[0])


def _overwrite(path: Path, draft: Path, key: str | None) -> None:
    """Through SQLite and in one transaction, so that those who have it open see the change."""
    vet(path, key)
    make_private(path)
    with closing(Store(path, key)) as live:
        with live.connection() as target, closing(connect(draft, key)) as source:
            source.execute("UPDATE service SET unswept = 1")
            source.backup(target, progress=_give_up_if_busy)
        live.sweep(SWEEP_PATIENCE)


def _set_aside(path: Path) -> Path:
    """It may only be under another key, and what is damaged can often be salvaged."""
    make_private(path)
    aside = Path(f"{path.resolve()}.unreadable-{time.time_ns():x}")
    for old, new in zip(side_files(path), side_files(aside), strict=True):
        if old.exists():
            old.rename(new)
    return path.resolve().rename(aside)


def _take_sole_use(path: Path, connection: sqlite3.Connection, key: str) -> None:
    connection.execute("PRAGMA busy_timeout = 500")
    connection.execute("PRAGMA main.locking_mode = EXCLUSIVE")
    try:
        with explained(path, key):
            connection.execute("BEGIN EXCLUSIVE")
            connection.execute("COMMIT")
            connection.execute("PRAGMA main.journal_mode = MEMORY")  # folds the log into the file
    except InputError as error:
        raise InputError(f"{path} is in use: stop the kiosk, then encrypt it") from error


def _export(connection: sqlite3.Connection, draft: Path, key: str) -> None:
    connection.execute("ATTACH ? AS sealed KEY ?", [str(draft), key])
    connection.execute("SELECT sqlcipher_export('sealed')")
    for mark in ("application_id", "user_version"):
        (value,) = connection.execute(f"PRAGMA main.{mark}").fetchone()
        connection.execute(f"PRAGMA sealed.{mark} = {value}")
    connection.execute("DETACH sealed")
