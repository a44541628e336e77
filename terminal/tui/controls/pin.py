"""A PIN pad, for keyboard and touch."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Center, Vertical

from terminal.gallery.credentials import LONGEST_PIN
from terminal.kiosk.runner import Runner
from terminal.tui.controls.keys import Keypad
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Key, Words


class PinPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]

    def __init__(self, runner: Runner, heading: str, hint: str = "") -> None:
        super().__init__(runner)
        self._heading, self._hint = heading, hint
        self._digits, self._dots = "", Words(id="dots")

    def submit(self, pin: str) -> None:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        with Vertical(id="pad"):
            yield Words(self._heading, classes="heading")
            yield from (Words(self._hint, id="hint"), self._dots, Keypad())
            yield Center(Key("Cancel", "close", "esc", focusable=False, id="cancel"))

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter" and self._digits:
            pin, self._digits = self._digits, ""
            self.submit(pin)
        elif event.key == "backspace":
            self._digits = self._digits[:-1]
        elif event.character and event.character in "0123456789":
            # One too many is kept, so that no longer number passes for the PIN it starts with.
            self._digits = (self._digits + event.character)[: LONGEST_PIN + 1]
            self.complain("")
        self._dots.say(dots(self._digits))


def dots(typed: str) -> str:
    return " ".join("■" * min(len(typed), LONGEST_PIN))
