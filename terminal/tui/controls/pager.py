"""A table that reads one screenful at a time, so that its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList

from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Key, Words, literal

Row = TypeVar("Row")


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    text: Callable[[Row], str]
    width: int | None = None
    """None for a share of what the others leave."""
    style: Callable[[Row], str] = lambda _: ""


class Rows(OptionList):
    def on_resize(self) -> None:
        self.query_ancestor(Pager).load()


class Pager(Vertical, Generic[Row]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "turn(-1)", priority=True),
        Binding("pagedown", "turn(1)", priority=True),
        Binding("up", "move(-1)", priority=True),
        Binding("down", "move(1)", priority=True),
    ]

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.page, self.table = page, Rows()
        self.rows: Sequence[Row] = ()
        self._titles, self._place = Words(id="titles"), Words(id="place")
        self._note = Words(id="note")
        self._first, self._more = 0, False

    columns: Sequence[Column[Row]]
    nothing: str

    def above(self) -> ComposeResult:
        raise NotImplementedError

    def fetch(self, count: int, skip: int) -> tuple[Sequence[Row], int | None]:
        """Some rows, and how many there are in all if that is known. On another thread."""
        raise NotImplementedError

    def note(self, row: Row) -> str:
        """What a column may have cut short, for the marked row."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Horizontal(classes="buttons"):
            yield from self.above()
            yield Key("<", "turn(-1)", id="previous", focusable=False)
            yield Key(">", "turn(1)", id="next", focusable=False)
        yield from (self._titles, self.table, Horizontal(self._note, self._place, id="foot"))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index < len(self.rows):
            self._note.say(literal(self.note(self.rows[event.option_index])))

    def restart(self) -> None:
        self._first = 0
        self.load(0)

    def load(self, marked: int | None = None) -> None:
        first, count = self._first, self._length
        self.page.read(self, lambda: self.fetch(count + 1, first), partial(self._fill, marked))

    def action_turn(self, pages: int, marked: int = 0) -> None:
        if self._more if pages > 0 else self._first:
            self._first, self._more = max(self._first + pages * self._length, 0), False
            self.load(marked)

    def action_move(self, step: int) -> None:
        row = (self.table.highlighted or 0) + step
        if 0 <= row < len(self.rows):
            self.table.highlighted = row
        else:
            self.action_turn(step, row % self._length)

    @property
    def _length(self) -> int:
        return max(self.table.size.height, 1)

    def _fill(self, marked: int | None, found: tuple[Sequence[Row], int | None]) -> None:
        rows, total = found
        if self._first and not rows:  # the last of this page has gone
            self.action_turn(-1)
            return
        self.rows, self._more = rows[: self._length], len(rows) > self._length
        self._titles.say(self._line([literal(column.title) for column in self.columns]))
        marked = (self.table.highlighted or 0) if marked is None else marked
        self.table.set_options(
            self._line([literal(c.text(row), c.style(row)) for c in self.columns])
            for row in self.rows
        )
        self.table.highlighted = marked
        if not rows:
            self._note.say("")
        place = f"{self._first + 1:,} to {self._first + len(self.rows):,}"
        self._place.say((f"{place} of {total:,}" if total else place) if rows else self.nothing)

    def _line(self, cells: Sequence[Content]) -> Content:
        widths = [column.width for column in self.columns]
        spare = self.table.size.width - sum((width or 0) + 2 for width in widths)
        share = max(spare // widths.count(None), 1)
        return Content(" ") + Content("  ").join(
            cell.truncate(width or share, ellipsis=True, pad=True)
            for cell, width in zip(cells, widths, strict=True)
        )
