"""Finding a face that was enrolled at two terminals before either had heard from the other.

Enrolment compared a template with those that were in the gallery. It is compared with those that
came later, once the bucket holds it. Of any two, the terminal that sent the later then has both.
"""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from terminal.engine.choices import Level
from terminal.gallery.gallery import Gallery

if TYPE_CHECKING:
    from terminal.gallery.recogniser import Recogniser

CANDIDATES = 5  # the person themself, and room for a face enrolled at several doors
# Surfaces are only ever appended, so their rowids give the order of arrival.
SENT = "origin = 'new' AND person NOT IN (SELECT person FROM outbox)"
ARRIVAL = "(SELECT rowid FROM surfaces WHERE template = id)"
LAST_FROM_FLEET = """
SELECT surfaces.rowid FROM surfaces CROSS JOIN templates ON id = template WHERE origin = 'fleet'
ORDER BY surfaces.rowid DESC LIMIT 1
"""
SINCE = f"SELECT 1 FROM templates WHERE person = ? AND origin = 'fleet' AND {ARRIVAL} > ?"


class Twins:
    def __init__(self, gallery: Gallery, model: Path | None) -> None:
        self._gallery, self._store, self._model = gallery, gallery.store, model

    def compare(self, most: int = -1) -> bool:
        """After an exchange, flag the twins of up to `most` templates. True if more may wait."""
        if not self._store.rows(f"SELECT 1 FROM templates WHERE {SENT} LIMIT 1"):
            return False
        with self._gallery.transaction():
            self._pass(f"{SENT} AND {ARRIVAL} > ?", self._store.value(LAST_FROM_FLEET) or 0)
        sql = f"SELECT id, {ARRIVAL} FROM templates WHERE {SENT} LIMIT ?"
        rows = self._store.rows(sql, [most])
        for template, arrival in rows:
            self._flag_twins(template, arrival)
            self._pass("id = ?", template)
        return len(rows) == most

    @cached_property
    def _recogniser(self) -> Recogniser:
        """At the loosest level, since a flag refuses nobody. Most syncs never need to load it."""
        from terminal.gallery.recogniser import Recogniser

        return Recogniser(self._gallery, Level.CONVENIENT, model=self._model)

    def _flag_twins(self, template: int, arrival: int) -> None:
        for ours in self._gallery.templates.fetch([template]):
            result = self._recogniser.identify(ours.surface, top=CANDIDATES)
            for candidate in result.candidates:
                other = candidate.person.key
                alike = result.thresholds and candidate.score >= result.thresholds.accept
                if alike and other != ours.person and self._store.rows(SINCE, [other, arrival]):
                    self._gallery.flags.pair(ours.person, other)

    def _pass(self, condition: str, value: int) -> None:
        with self._gallery.transaction() as db:
            db.execute(f"UPDATE templates SET origin = 'compared' WHERE {condition}", [value])
