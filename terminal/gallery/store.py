"""One open gallery file: transactions that threads can share, and sweeping out old pages."""

from __future__ import annotations

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from terminal.gallery import schema
from terminal.gallery.connection import PATIENCE, connect, connect_to_read, driver, explained, vet
from terminal.gallery.files import create_private, discard_drafts, make_private
from terminal.scan import InputError

if TYPE_CHECKING:
    from sqlite_utils import Database

SWEEP_PATIENCE = 10.0  # seconds that an erasure waits for readers of the old pages to finish


class Store:
    def __init__(
        self, path: Path | None, key: str | None, *, read_only: bool = False, name: str = ""
    ) -> None:
        """Connect to a file that `vet` has passed, or with no path to a new one in memory."""
        self.path, self.key, self.read_only = path, key, read_only
        self.name = name or str(path or "the gallery")
        self._lock = threading.RLock()
        self._file = path and path.absolute()
        self._inode = path and path.stat().st_ino
        self._writing = self._sweep_due = False
        with explained(self.name, key):
            if path and read_only:
                self._connection = connect_to_read(path, key)
            else:
                self._connection = connect(path, key)
                try:
                    self._prepare_to_write()
                except BaseException:
                    self.close()
                    raise

    @classmethod
    def open(cls, path: Path, key: str | None, *, create: bool, read_only: bool) -> Store:
        if create and not read_only:
            with suppress(FileExistsError):
                create_private(path)
        version = vet(path, key) if path.exists() else 0
        if version == 0 and (read_only or not create):
            raise InputError(f"there is no gallery at {path}: enrol someone, or give --gallery")
        if not read_only:
            make_private(path)
        elif version < len(schema.MIGRATIONS):
            # An older format is upgraded once, by whichever command meets it first.
            cls(path, key).close()
        return cls(path, key, read_only=read_only)

    def _prepare_to_write(self) -> None:
        # sqlite-utils imports numpy, which commands that only read cannot afford.
        from sqlite_utils import Database

        self._db = Database(self._connection, execute_plugins=False)
        for setting in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL"):
            self._db.execute(f"PRAGMA {setting}")
        if self.path and not self._retry(self._enter_wal, PATIENCE):
            raise InputError(f"{self.name} is in use by another program: try again")
        if self.value("PRAGMA user_version") < len(schema.MIGRATIONS):
            with self.transaction() as db:
                schema.migrate(db)
        self.sweep()

    def _enter_wal(self) -> bool:
        """SQLite does not wait its turn here, when two programs create one gallery at once."""
        with suppress(driver(self.key is not None).OperationalError):
            if self._db.journal_mode != "wal":
                # A journal left by a kill would stop the next program from vetting the file.
                self._db.execute("PRAGMA journal_mode = MEMORY")
                self._db.execute("PRAGMA journal_mode = WAL")
            return self._db.journal_mode == "wal"
        return False

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """The connection, for this thread alone."""
        with self._lock, explained(self.name, self.key):
            if self._file and not (self._file.exists() and self._file.stat().st_ino == self._inode):
                raise InputError(f"{self.name} was moved or replaced while in use: start again")
            yield self._connection

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self.connection() as connection:
            # SQLite would take one of numpy's integers for bytes, and quietly match nothing.
            plain = [int(each) if isinstance(each, Integral) else each for each in parameters]
            return connection.execute(sql, plain).fetchall()

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Reads that see one moment. Keep it short: an erasure waits for it."""
        with self.connection() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN")
            try:
                yield connection
            finally:
                connection.rollback()

    @contextmanager
    def transaction(self) -> Iterator[Database]:
        """All or nothing, with other writers held off from the start. It may be nested."""
        if self.read_only:
            raise InputError(f"{self.name} is open only for reading")
        with self.connection() as connection:
            if self._writing:
                if not connection.in_transaction:
                    raise InputError(f"{self.name}: an earlier error undid this change")
                with self._db.atomic():
                    yield self._db
                return
            connection.execute("BEGIN IMMEDIATE")
            self._writing, self._sweep_due = True, False
            try:
                yield self._db
                connection.execute("COMMIT")
            finally:
                self._writing = False
                connection.rollback()
            sweep_due = self._sweep_due
        if sweep_due:
            self.sweep(SWEEP_PATIENCE)

    def sweep_after_commit(self) -> None:
        """Note, inside a transaction, that it destroys something personal."""
        with self.transaction() as db:
            db.execute("UPDATE service SET unswept = random() | 1")
            self._sweep_due = True

    def sweep(self, patience: float = 0.0) -> bool:
        """Whether all that was erased has left the files, after trying to make it so.

        Old pages stay in the write-ahead log and the main file until a checkpoint empties the
        log, and that cannot happen while any program is reading them.
        """
        unswept = self.value("SELECT unswept FROM service")
        if not unswept:
            return True
        if self.read_only or not self._retry(self._empty_log, patience):
            return False
        if self._file:
            discard_drafts(self._file)
        with self.transaction() as db:
            db.execute("UPDATE service SET unswept = 0 WHERE unswept = ?", [unswept])
        return True

    def _empty_log(self) -> bool:
        with self.connection() as connection:
            if connection.in_transaction:
                return False
            # A waiting checkpoint holds off every writer, so it waits in short turns.
            connection.execute("PRAGMA busy_timeout = 20")
            try:
                return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                connection.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000:.0f}")

    @staticmethod
    def _retry(attempt: Callable[[], bool], patience: float) -> bool:
        deadline = time.monotonic() + patience
        while not attempt():
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.02)
        return True
