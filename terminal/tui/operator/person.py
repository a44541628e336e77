"""One person: what is held on them, and what the operator can do about it."""

from datetime import date
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content

from terminal.gallery.people import Person
from terminal.gallery.times import clock_time
from terminal.kiosk.runner import Runner
from terminal.scan import InputError
from terminal.tui.controls.form import Form
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Field, Key, Words, literal

ERASING = "Their name, face and history are destroyed for good. Earlier backups still hold them."
UNSWEPT = (
    "They are erased and cannot enter, but another program is reading old pages of the gallery. "
    "Close it, and they will be wiped."
)


def standing(person: Person) -> str:
    return person.barred(date.today()) or "allowed"


def last_seen(person: Person) -> str:
    return clock_time(person.last_seen) if person.last_seen else "never"


class PersonScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]

    def __init__(self, runner: Runner, person: Person) -> None:
        super().__init__(runner)
        self._person, self._people = person, runner.gallery.people
        self._heading, self._facts = Words(classes="heading"), Words(id="facts")
        self._switch = Key("Disable", "switch", id="switch")

    def body(self) -> ComposeResult:
        with VerticalScroll(classes="card", can_focus=False):
            yield from (self._heading, self._facts)
            with Horizontal(classes="buttons"):
                yield Key("Back", "close", "esc", id="back")
                yield Key("Rename", "rename", id="rename")
                yield self._switch
                yield Key("Erase", "erase", id="erase", classes="grave")

    def on_screen_resume(self) -> None:
        self.read(self, lambda: self._people.get(self._person.key), self._show)

    def action_rename(self) -> None:
        key, field = self._person.key, Field("Name", self._person.name)
        rename = partial(self._people.rename, key)
        self.app.push_screen(Form(self.runner, "Rename", "", "Save", rename, fields=[field]))

    def action_switch(self) -> None:
        person = self._person
        self.change(lambda: self._people.set_enabled(person.key, not person.enabled), self._show)

    def action_erase(self) -> None:
        heading = f"Erase {self._person.name}?"
        self.app.push_screen(Form(self.runner, heading, ERASING, "Erase", self._erase, grave=True))

    def _erase(self) -> None:
        self._people.erase(self._person.key)
        if not self.runner.gallery.sweep():
            raise InputError(UNSWEPT)

    def _show(self, person: Person | None) -> None:
        if person is None:
            self.action_close()
            return
        self._person = person
        facts = {
            "Entry": standing(person),
            "Faces": str(person.templates),
            "Last seen": last_seen(person),
            "Enrolled": clock_time(person.enrolled),
            "Consent": person.consent.how,
        }
        lines = (literal(f"{name:<12}", "$muted") + literal(fact) for name, fact in facts.items())
        self._heading.say(person.name)
        self._facts.say(Content("\n").join(lines))
        self._switch.label = "Disable" if person.enabled else "Enable"
