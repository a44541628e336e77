"""The list of people, searched as the operator types."""

from collections.abc import Sequence
from datetime import date

from textual.app import ComposeResult
from textual.timer import Timer
from textual.widgets import OptionList

from terminal.gallery.people import Person
from terminal.tui.controls.page import Page
from terminal.tui.controls.pager import Column, Pager
from terminal.tui.controls.text import Field
from terminal.tui.operator.person import PersonScreen, last_seen, standing

TYPING = 0.12  # seconds without a key before searching: each search holds the gallery a moment


class PeopleTab(Pager[Person]):
    nothing = "Nobody found"
    columns = (
        Column[Person]("Name", lambda person: person.name),
        Column[Person]("Entry", standing, 13, lambda p: "$warning" * bool(p.barred(date.today()))),
        Column[Person]("Faces", lambda person: str(person.templates), 5),
        Column[Person]("Last seen", last_seen, 19),
    )

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._text = ""
        self._pause: Timer | None = None

    def above(self) -> ComposeResult:
        yield Field("Search", hint="any part of a name", id="search")

    def fetch(self, count: int, skip: int) -> tuple[Sequence[Person], int]:
        people, text = self.page.runner.gallery.people, self._text
        return people.search(text, count, skip), people.count(text)

    def on_input_changed(self, event: Field.Changed) -> None:
        # Until the search is answered, Enter must not open someone from the list before it.
        self._text, self.rows = event.value, ()
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(TYPING, self.restart)

    def on_input_submitted(self) -> None:
        self.table.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self.rows):
            self.app.push_screen(PersonScreen(self.page.runner, self.rows[event.option_index]))
