"""Enrolling: a name, the person's consent, and then the camera."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll

from terminal.gallery import names
from terminal.gallery.people import Consent
from terminal.kiosk.runner import Runner
from terminal.kiosk.view import EnrolmentView, Stage
from terminal.tui.controls.form import Form
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Field, Key, Words
from terminal.tui.operator.terms import card_and_pin_form
from terminal.tui.visitor.door import DoorPage

STEPS = "They will be asked to agree, and then to turn their head a little. It takes about 10 s."
WAYS_OUT = {Stage.ENROLLED: "Done", Stage.REFUSED: "Show why"}


class EnrolTab(VerticalScroll, can_focus=False):
    def __init__(self, page: Page) -> None:
        super().__init__(classes="card")
        self._page, self._field, self._report = page, Field("Name", id="name"), Words(id="report")
        self._override = Key("Enrol anyway", "ask(True)", id="force", classes="grave")

    def compose(self) -> ComposeResult:
        yield from (Words("Enrol someone", classes="heading"), Words(STEPS, classes="prose"))
        yield self._field
        with Horizontal(classes="buttons"):
            yield self._override
            yield Key("Card and PIN only", "decline", id="decline")
            yield Key("Enrol a face", "ask", id="continue")
        yield self._report

    def on_input_submitted(self) -> None:
        self.action_ask()

    def on_input_changed(self) -> None:
        self._override.display = False

    def action_ask(self, force: bool = False) -> None:
        typed, people = self._field.value, self._page.runner.gallery.people
        self._page.change(
            lambda: (names.tidy(typed), bool(people.find(typed))), partial(self._ask, force)
        )

    def action_decline(self) -> None:
        typed = self._field.value
        self._page.change(lambda: names.tidy(typed), self._ask_for_card)

    def _ask_for_card(self, name: str) -> None:
        self.app.push_screen(card_and_pin_form(self._page.runner, name, lambda: self._added(name)))

    def _added(self, name: str) -> None:
        self._field.clear()
        self._field.focus()
        self._report.say(f"{name} is enrolled.")

    def _ask(self, force: bool, found: tuple[str, bool]) -> None:
        (name, known), runner = found, self._page.runner
        self._report.say("")
        self._override.display = False
        again = "\n\nThis name is already enrolled, so this adds a second look at the same face."
        form = Form(
            runner,
            f"{name}, do you agree?",
            runner.upkeep.notice + again * known,
            "I agree",
            then=lambda: self.app.push_screen(CaptureScreen(runner, name, force, self._tell)),
        )
        self.app.push_screen(form)

    def _tell(self, enrolment: EnrolmentView) -> None:
        if enrolment.stage is Stage.ENROLLED:
            self._added(enrolment.name)
        elif enrolment.stage is Stage.REFUSED:
            self._page.complain(f"Not enrolled: {enrolment.reason}")
            self._override.display = enrolment.confused


class CaptureScreen(DoorPage):
    """The newcomer is watching, so a refusal's reason, which may name a member, comes after."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]

    def __init__(
        self, runner: Runner, name: str, force: bool, tell: Callable[[EnrolmentView], None]
    ) -> None:
        super().__init__(runner)
        self._newcomer, self._force, self._tell = name, force, tell
        self._way_out = Key("Cancel", "close", id="close")
        self._last: EnrolmentView | None = None

    def controls(self) -> ComposeResult:
        yield Horizontal(self._way_out, id="keys")

    def on_mount(self) -> None:
        consent = Consent("agreed on screen", "the person")
        self.runner.start_enrolment(self._newcomer, consent, force=self._force)

    def on_unmount(self) -> None:
        self.runner.cancel_enrolment()

    def follow(self) -> None:
        enrolment = self.runner.view.enrolment
        if enrolment and enrolment.name == self._newcomer:
            super().follow()
            if not self._last or enrolment.stage is not self._last.stage:
                self._way_out.label = WAYS_OUT.get(enrolment.stage, "Cancel")
            self._last = enrolment
        elif self._last:  # the kiosk has gone back to its visitors, so the operator has left
            self.app.call_later(self.app.run_action, "lock")

    def action_close(self) -> None:
        if self._last:
            self._tell(self._last)
        super().action_close()
