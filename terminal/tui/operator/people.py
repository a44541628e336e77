"""The list of people, searched as the operator types."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.timer import Timer
from textual.widgets import OptionList

from terminal.gallery.people import Person
from terminal.tui.controls.page import Page
from terminal.tui.controls.pager import Column, Pager
from terminal.tui.controls.text import Field, Key
from terminal.tui.operator.person import PersonScreen, barred, last_seen

TYPING = 0.12  # seconds without a key before searching: each search holds the gallery a moment
ALWAYS_WHOLE = 30  # characters of a name that fit its column on the narrowest screen


class PeopleTab(Pager[Person]):
    nothing = "Nobody found"

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._text, self._flagged = "", Key("Flagged", "flagged", id="flagged")
        self._pause: Timer | None = None
        bar = partial(barred, page.runner)
        self.columns = (
            Column[Person]("Name", lambda person: person.name),
            Column[Person](
                "Entry", lambda p: bar(p) or "allowed", 13, lambda p: "$warning" * bool(bar(p))
            ),
            Column[Person]("Faces", lambda person: str(person.templates), 5),
            Column[Person]("Last seen", last_seen, 19),
        )

    def above(self) -> ComposeResult:
        yield from (Field("Search", hint="any part of a name", id="search"), self._flagged)

    def fetch(self, count: int, skip: int) -> tuple[Sequence[Person], int]:
        gallery, text = self.page.runner.gallery, self._text
        if self._flagged.has_class("chosen"):
            return gallery.flags.people(count, skip), gallery.flags.count()
        return gallery.people.search(text, count, skip), gallery.people.count(text)

    def note(self, row: Person) -> str:
        return row.name if len(row.name) > ALWAYS_WHOLE else ""

    def load(self, marked: int | None = None) -> None:
        super().load(marked)
        self.page.read(self._flagged, self.page.runner.gallery.flags.count, self._offer_flagged)

    def action_flagged(self) -> None:
        self._flagged.toggle_class("chosen")
        self.rows = ()
        self.restart()

    def _offer_flagged(self, count: int) -> None:
        self._flagged.label = f"{count:,} flagged"
        self._flagged.display = bool(count) or self._flagged.has_class("chosen")

    def on_input_changed(self, event: Field.Changed) -> None:
        # Until the search is answered, Enter must not open someone from the list before it.
        self._text, self.rows = event.value, ()
        self._flagged.remove_class("chosen")
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(TYPING, self.restart)

    def on_input_submitted(self) -> None:
        self.table.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self.rows):
            self.app.push_screen(PersonScreen(self.page.runner, self.rows[event.option_index]))
