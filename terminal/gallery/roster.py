"""The engine's view of a gallery, kept in step with the file."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from threading import Lock

import numpy as np

from terminal.engine import summary
from terminal.engine.code import Code, encode
from terminal.engine.matching import Roster
from terminal.engine.model import ShapeModel
from terminal.gallery.feed import Changes, Cursor
from terminal.gallery.gallery import Gallery
from terminal.gallery.templates import Derived, Template

CACHED = 512  # templates kept decoded, at about 100 kB each

Progress = Callable[[list[int]], Iterable[int]]


class RemovedError(Exception):
    """A template left the gallery while a search was using it."""


def derived_from(code: Code, model: ShapeModel) -> Derived:
    return Derived(model.key, summary.summarise(code, model).tobytes(), code.detail())


class LiveRoster:
    def __init__(self, gallery: Gallery, model: ShapeModel, progress: Progress = iter) -> None:
        """`progress` wraps the templates whose codes must be remade for a new model."""
        self._gallery, self._model, self._progress = gallery, model, progress
        self._lock = Lock()
        self._cursor: Cursor | None = None
        self._ids = self._people = np.empty(0, np.int64)
        self._summaries = np.empty((0, summary.WIDTH), np.int16)
        self._roster = self._snapshot()

    def current(self) -> Roster:
        """The same object until some process changes the templates."""
        with self._lock:
            changes = self._gallery.changes(self._model.key, self._cursor)
            if changes:
                self._derive_lacking(changes)
                self._apply(changes)
                self._roster = self._snapshot()
            self._cursor = changes.cursor
            return self._roster

    def _derive_lacking(self, changes: Changes) -> None:
        """A template is its surface, so a new model costs time and never an enrolment."""
        for lacking in self._progress(changes.lacking):
            for template in self._gallery.templates.fetch([lacking]):
                derived = derived_from(encode(template.surface, self._model), self._model)
                if not self._gallery.read_only:
                    self._gallery.templates.set_derived(template.id, derived)
                changes.templates.append(template.id)
                changes.people.append(template.person)
                changes.summaries.append(derived.summary)

    def _apply(self, changes: Changes) -> None:
        gone = np.isin(self._ids, changes.removed) | changes.reset
        kept = ~gone if gone.any() else slice(None)
        summaries = np.frombuffer(b"".join(changes.summaries), np.int16).reshape(-1, summary.WIDTH)
        self._ids = np.concatenate([self._ids[kept], np.array(changes.templates, np.int64)])
        self._people = np.concatenate([self._people[kept], np.array(changes.people, np.int64)])
        self._summaries = np.concatenate([self._summaries[kept], summaries])

    def _snapshot(self) -> Roster:
        ids, gallery, model = self._ids, self._gallery, self._model

        @lru_cache(CACHED)
        def template(row: int) -> Template:
            for found in gallery.templates.fetch([int(ids[row])]):
                return found
            raise RemovedError

        def detail(row: int) -> bytes:
            held = template(row)
            if held.derived and held.derived.model == model.key:
                return held.derived.detail
            return encode(held.surface, model).detail()

        return Roster(self._people, self._summaries, lambda row: template(row).surface, detail)
