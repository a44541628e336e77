"""The gallery's format: every table, and the migrations that lead to it.

A table that holds something of a person needs only a column that
`REFERENCES people ON DELETE CASCADE`, and an index on it: `erase` and `people show` then cover it.
`people show` withholds the value of any column whose name ends in `_hash`.

SQLite zeroes what it deletes, but when it rebalances a tree it can leave stale copies of the
rows that it moved. So the tables that hold names and faces are *still*: their rows are appended,
overwritten at the same size or blanked, and never deleted, grown or indexed by content. None of
that moves a row, and blanking one destroys the only copy.
"""

from __future__ import annotations

from sqlite3 import complete_statement
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = int.from_bytes(b"Face")

FORMAT_1 = """
CREATE TABLE people (
    key INTEGER PRIMARY KEY,     -- taken from the id, so it means one person in every file
    id TEXT NOT NULL,            -- a UUID
    enabled INTEGER NOT NULL DEFAULT 1,
    valid_from TEXT,             -- ISO dates, both included
    valid_until TEXT,
    enrolled REAL NOT NULL,      -- times are seconds since 1970, UTC
    consent_time REAL NOT NULL,
    consent_how TEXT NOT NULL,
    consent_by TEXT NOT NULL,
    last_seen REAL,
    seen_at_service REAL NOT NULL  -- service.seconds when last seen, or when enrolled
);
CREATE INDEX people_by_absence ON people (seen_at_service);

CREATE TABLE names (             -- still
    person INTEGER UNIQUE REFERENCES people ON DELETE SET NULL,
    bucket INTEGER,              -- 16 bits of a hash: enough to find a name, too few to tell it
    name TEXT,
    folded TEXT
);
CREATE INDEX names_by_bucket ON names (bucket);

CREATE TRIGGER blank_name AFTER UPDATE OF person ON names WHEN new.person IS NULL BEGIN
    UPDATE names SET bucket = NULL, name = NULL, folded = NULL WHERE rowid = new.rowid;
END;

CREATE TABLE credentials (       -- still
    person INTEGER UNIQUE REFERENCES people ON DELETE SET NULL,
    bucket INTEGER,              -- of the card, as for a name
    card TEXT,
    pin_hash TEXT,               -- Argon2id
    hours TEXT                   -- such as 'Mon-Fri 08:00-18:00', or NULL for any time
);
CREATE INDEX credentials_by_bucket ON credentials (bucket);

CREATE TRIGGER blank_credentials AFTER UPDATE OF person ON credentials WHEN new.person IS NULL BEGIN
    UPDATE credentials SET bucket = NULL, card = NULL, pin_hash = NULL, hours = NULL
        WHERE rowid = new.rowid;
    DELETE FROM state WHERE key = 'pin lockout ' || old.person;
END;

CREATE TABLE templates (
    id INTEGER PRIMARY KEY,      -- taken from the person and the digest
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    digest TEXT NOT NULL,
    enrolled REAL NOT NULL,
    origin TEXT NOT NULL         -- 'fleet', or else 'new' until 'compared' with what a fleet sent
);
CREATE INDEX templates_by_person ON templates (person);
CREATE INDEX new_templates ON templates (person) WHERE origin = 'new';

CREATE TABLE surfaces (          -- still
    template INTEGER UNIQUE,
    data BLOB
);

CREATE TABLE summaries (         -- still, and narrow so that all of it loads quickly
    template INTEGER UNIQUE,
    person INTEGER,
    model TEXT,
    data BLOB
);
CREATE INDEX summaries_by_model ON summaries (model);

CREATE TABLE details (           -- still
    template INTEGER UNIQUE,
    data BLOB
);

CREATE TABLE changes (           -- the newest changes to templates, for running kiosks
    number INTEGER PRIMARY KEY,
    stamp INTEGER NOT NULL DEFAULT (random()),  -- tells this history from a restored one
    template INTEGER
);
INSERT INTO changes (template) VALUES (NULL);

CREATE TRIGGER trim_changes AFTER INSERT ON changes BEGIN
    DELETE FROM changes WHERE number <= new.number - 10000;
END;

CREATE TRIGGER blank_template AFTER DELETE ON templates BEGIN
    UPDATE surfaces SET template = NULL, data = NULL WHERE template = old.id;
    UPDATE details SET template = NULL, data = NULL WHERE template = old.id;
    UPDATE summaries SET template = NULL, person = NULL, model = NULL, data = NULL
        WHERE template = old.id;
    INSERT INTO changes (template) VALUES (old.id);
END;

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    at_service REAL NOT NULL,    -- service.seconds when it happened
    kind TEXT NOT NULL,
    person INTEGER REFERENCES people ON DELETE SET NULL,
    reason TEXT NOT NULL,
    score REAL,
    terminal TEXT NOT NULL
);
CREATE INDEX events_by_person ON events (person) WHERE person IS NOT NULL;
CREATE INDEX events_by_age ON events (at_service);

CREATE TABLE revisions (         -- see revisions.py
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    part TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (person, part)
) WITHOUT ROWID;

CREATE TABLE erased (            -- the random key alone, so that a fleet never brings them back
    person INTEGER PRIMARY KEY
);

CREATE TABLE outbox (            -- who has changes that a fleet's bucket is not known to hold
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL UNIQUE
);

CREATE TABLE suspects (          -- who has shared a name, card or face, and may be flagged still
    person INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE
);

CREATE TABLE service (           -- one row
    seconds REAL NOT NULL,       -- how long a kiosk has run on this gallery
    unswept INTEGER NOT NULL     -- a random mark while erased bytes may remain in old pages, or 0
);
INSERT INTO service VALUES (0, 0);

CREATE TABLE state (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL          -- JSON
);
"""

# A gallery's format version is the number of these that it has been through.
MIGRATIONS = [FORMAT_1]


def migrate(db: Database) -> None:
    """Bring a gallery up to date, inside the caller's transaction."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
        for statement in _statements(script):
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {number}")


def _statements(script: str) -> list[str]:
    """One at a time, because `executescript` would commit the transaction first."""
    statements = [""]
    for line in script.splitlines(keepends=True):
        statements[-1] += line
        if complete_statement(statements[-1]):
            statements.append("")
    return statements
