"""One person: what is held on them, and what the operator can do about it."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content

from terminal.gallery.credentials import Credentials
from terminal.gallery.people import Person
from terminal.gallery.times import clock_time
from terminal.kiosk.runner import Runner
from terminal.scan import InputError
from terminal.tui.controls.form import Form
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Field, Key, Words, literal
from terminal.tui.operator import terms

FORMS = {
    "Card": terms.card_form,
    "PIN": terms.pin_form,
    "Hours": terms.hours_form,
    "Dates": terms.dates_form,
}
ERASING = "Their name, face and history are destroyed for good. Earlier backups still hold them."
UNSWEPT = (
    "They are erased and cannot enter, but another program is reading old pages of the gallery. "
    "Close it, and they will be wiped."
)
DISMISSING = "Do this only if you know that they are two people. It holds at every door."
CARD_SHOWN = 3  # last digits: enough to tell two cards apart, and too few to copy one


@dataclass(frozen=True)
class Record:
    person: Person
    held: Credentials
    flags: tuple[str, ...] = ()
    alike: bool = False
    """One of the flags is for their face, which only the operator's word clears."""


def barred(runner: Runner, person: Person) -> str | None:
    return person.barred(runner.kiosk.access.policy.today())


def last_seen(person: Person) -> str:
    return clock_time(person.last_seen) if person.last_seen else "never"


class PersonScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]
    AUTO_FOCUS = "#back"

    def __init__(self, runner: Runner, person: Person) -> None:
        super().__init__(runner)
        self._key, self._people = person.key, runner.gallery.people
        self._record: Record | None = None
        self._heading, self._facts = Words(classes="heading"), Words(id="facts")
        self._switch = Key("Disable", "switch", id="switch")
        self._dismiss = Key("Two people", "two_people", id="dismiss")

    def body(self) -> ComposeResult:
        with VerticalScroll(classes="card", can_focus=False):
            yield from (self._heading, self._facts)
            with Horizontal(classes="buttons even"):
                for name in FORMS:
                    yield Key(name, f"edit('{name}')", id=name.lower())
                yield self._dismiss
            with Horizontal(classes="buttons even"):
                yield Key("Back", "close", "esc", id="back")
                yield Key("Rename", "rename", id="rename")
                yield self._switch
                yield Key("Erase", "erase", id="erase", classes="grave")

    def on_screen_resume(self) -> None:
        self._record = None  # a form must not open on what the last one has just replaced
        self.read(self, self._fetch, self._show)

    def action_edit(self, name: str) -> None:
        if record := self._record:
            self.app.push_screen(FORMS[name](self.runner, record.person, record.held))

    def action_rename(self) -> None:
        if record := self._record:
            rename, field = (
                partial(self._people.rename, self._key),
                Field("Name", record.person.name),
            )
            self.app.push_screen(Form(self.runner, "Rename", "", "Save", rename, fields=[field]))

    def action_switch(self) -> None:
        if record := self._record:
            switch = partial(self._people.set_enabled, self._key, not record.person.enabled)
            self.change(switch, lambda _: self.on_screen_resume())

    def action_two_people(self) -> None:
        dismiss = partial(self.runner.gallery.flags.dismiss, self._key)
        self.app.push_screen(Form(self.runner, "Keep both faces?", DISMISSING, "Keep", dismiss))

    def action_erase(self) -> None:
        if record := self._record:
            ask = f"Erase {record.person.name}?"
            self.app.push_screen(Form(self.runner, ask, ERASING, "Erase", self._erase, grave=True))

    def _erase(self) -> None:
        self._people.erase(self._key)
        if not self.runner.gallery.sweep():
            raise InputError(UNSWEPT)

    def _fetch(self) -> Record | None:
        gallery = self.runner.gallery
        if (person := self._people.get(self._key)) is None:
            return None
        flags = gallery.flags.of(self._key)
        alike = any(flag.shared == "face" for flag in flags)
        return Record(person, gallery.credentials.of(self._key), tuple(map(str, flags)), alike)

    def _show(self, record: Record | None) -> None:
        if record is None:
            self.action_close()
            return
        self._record, person, held = record, record.person, record.held
        first, last = person.valid_from, person.valid_until
        dates = f"{f'from {first}' if first else ''} {f'until {last}' if last else ''}".strip()
        bar = barred(self.runner, person)
        facts = [
            *(_fact("Flagged", flag, "$warning") for flag in record.flags),
            _fact("Entry", bar or "allowed", "$warning" if bar else "$success"),
            _fact("Faces", str(person.templates)),
            _fact("Card", f"ends in {held.card[-CARD_SHOWN:]}" if held.card else "none"),
            _fact("PIN", "set" if held.pin_hash else "none"),
            _fact("Hours", held.hours or "any time"),
            _fact("Dates", dates or "no limit"),
            _fact("Last seen", last_seen(person)),
            _fact("Enrolled", clock_time(person.enrolled)),
            _fact("Consent", person.consent.how),
        ]
        self._heading.say(person.name)
        self._facts.say(Content("\n").join(facts))
        self._switch.label = "Disable" if person.enabled else "Enable"
        self._dismiss.display = record.alike


def _fact(label: str, text: str, style: str = "") -> Content:
    return literal(f"{label:<12}", "$muted") + literal(text, style)
