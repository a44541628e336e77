"""The operator's tabs. Each is built when it is opened, and all are destroyed on locking."""

from contextlib import suppress
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Horizontal

from terminal.scan import InputError
from terminal.tui.controls.form import Form
from terminal.tui.controls.keys import Keyboard
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Key, choose
from terminal.tui.operator.enrol import EnrolTab
from terminal.tui.operator.explain import ExplainTab
from terminal.tui.operator.level import LevelTab
from terminal.tui.operator.log import LogTab
from terminal.tui.operator.people import PeopleTab

TABS = {
    "enrol": EnrolTab,
    "people": PeopleTab,
    "log": LogTab,
    "explain": ExplainTab,
    "level": LevelTab,
}
KEYS = {f"f{number}": name for number, name in enumerate(TABS, start=1)}


class OperatorScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *((key, f"open('{name}')") for key, name in KEYS.items()),
        ("escape", "app.lock"),
        ("ctrl+q,ctrl+c", "leave"),
    ]
    AUTO_FOCUS = ""

    def body(self) -> ComposeResult:
        with Horizontal(id="tabs"):
            for key, name in KEYS.items():
                yield Key(name.title(), f"open('{name}')", key.upper(), id=name)
            yield Key("Lock", "lock", "esc", id="lock")
            yield Key("Quit", "leave", id="quit")
        yield Container(id="tab")

    async def on_mount(self) -> None:
        await self.action_open("enrol")

    def on_screen_resume(self) -> None:
        for people in self.query(PeopleTab):
            people.load()

    async def action_open(self, name: str) -> None:
        self.complain("")
        self.query_one(Keyboard).display = False
        choose(self.query("#tabs Key"), name)
        holder, tab = self.query_one("#tab"), TABS[name](self)
        async with holder.batch():
            await holder.remove_children()
            await holder.mount(tab)
        wanted = [*tab.query("Field, Rows"), *tab.query(".chosen"), self.query_one(f"#{name}")]
        self.set_focus(wanted[0])

    def action_leave(self) -> None:
        text = "Nobody can get in by face until it is started again."
        leave = Form(
            self.runner,
            "Stop the terminal?",
            text,
            "Quit",
            self._log_quit,
            then=self.app.exit,
            grave=True,
        )
        self.app.push_screen(leave)

    def _log_quit(self) -> None:
        with suppress(InputError):  # a full disk must not stop the operator from getting out
            self.runner.gallery.events.record("quit")
