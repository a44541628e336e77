"""All that is held on one person, found by following the schema, so that no table is missed."""

from base64 import b64encode
from collections.abc import Iterator

from terminal.gallery.credentials import PIN_LOCKOUT
from terminal.gallery.people import Person
from terminal.gallery.store import Store
from terminal.gallery.times import moment, stamp

Record = dict[str, object]

TIMES = {"time", "enrolled", "until"}
BOOKKEEPING = {"person", "template", "at_service", "bucket"}
SECRET = "_hash"  # a column whose name ends so is only said to be set

TABLES_OF_PEOPLE = """
SELECT name, "from" FROM sqlite_master, pragma_foreign_key_list(name)
WHERE type = 'table' AND "table" = 'people'
    AND name NOT IN ('names', 'templates', 'suspects') ORDER BY name
"""

TEMPLATES = """
SELECT enrolled, digest, surfaces.data AS surface,
    model, summaries.data AS summary, details.data AS detail
FROM templates JOIN surfaces ON surfaces.template = id
LEFT JOIN summaries ON summaries.template = id LEFT JOIN details ON details.template = id
WHERE templates.person = ? ORDER BY surfaces.rowid
"""

WRONG_PINS = f"""
SELECT json_extract(value, '$[0]') AS wrong_pins, nullif(json_extract(value, '$[1]'), 0) AS until
FROM state WHERE key = '{PIN_LOCKOUT.format("")}' || ?
"""


def outline(person: Person) -> Record:
    """A person as JSON values."""
    return {
        "name": person.name,
        "templates": person.templates,
        "enabled": person.enabled,
        "id": person.id,
        "valid_from": person.valid_from and person.valid_from.isoformat(),
        "valid_until": person.valid_until and person.valid_until.isoformat(),
        "enrolled": stamp(person.enrolled),
        "last_seen": person.last_seen and stamp(person.last_seen),
        "consent": {
            "time": stamp(person.consent.time),
            "how": person.consent.how,
            "by": person.consent.by,
        },
    }


def holdings(store: Store, key: int) -> dict[str, list[Record]]:
    """Their rows in every table that refers to people, as JSON values. Bytes are in base64."""
    with store.snapshot():
        queries = {"templates": TEMPLATES} | {
            table: f'SELECT * FROM "{table}" WHERE "{column}" = ?'
            for table, column in store.rows(TABLES_OF_PEOPLE)
        }
        held = {table: list(_records(store, sql, key)) for table, sql in queries.items()}
        wrong = list(_records(store, WRONG_PINS, key))
    return held | ({"pin_lockout": wrong} if wrong else {})


def _records(store: Store, sql: str, key: int) -> Iterator[Record]:
    with store.connection() as connection:
        cursor = connection.execute(sql, [key])
        columns = [column for column, *_ in cursor.description]
        for row in cursor.fetchall():
            cells = zip(columns, row, strict=True)
            yield {name: _shown(name, value) for name, value in cells if name not in BOOKKEEPING}


def _shown(column: str, value: object) -> object:
    if column.endswith(SECRET):
        return value is not None
    if column in TIMES and isinstance(value, float):
        return stamp(moment(value))
    return b64encode(value).decode() if isinstance(value, bytes) else value
