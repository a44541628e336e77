"""The demo's caption, and its keys for sending visitors."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from terminal.kiosk.demo import Demo, Visitor
from terminal.tui.controls.text import Key, Words
from terminal.tui.visitor.door import DoorPage

KEYS = {
    "space": ("Next", "send"),
    **{visitor[0]: (visitor.title(), f"send('{visitor}')") for visitor in Visitor},
    "o": ("Operator", "app.unlock"),
    "q": ("Quit", "leave"),
}


class DemoScreen(DoorPage):
    BINDINGS: ClassVar[list[BindingType]] = [(key, action) for key, (_, action) in KEYS.items()]

    def __init__(self, demo: Demo) -> None:
        super().__init__(demo.runner)
        self._demo, self._caption = demo, Words(id="caption")

    def controls(self) -> ComposeResult:
        yield self._caption
        with Horizontal(id="keys"):
            for key, (label, action) in KEYS.items():
                yield Key(label, action, key, focusable=False, id=label.lower())

    def follow(self) -> None:
        super().follow()
        self._caption.say(f"Demo · {self._demo.caption}")

    def action_send(self, visitor: str | None = None) -> None:
        self._demo.send(Visitor(visitor) if visitor else None)

    def action_leave(self) -> None:
        """A demo guards no door, so this alone needs no PIN."""
        self.app.exit()
