"""The screen that the terminal shows whenever it is locked. It takes cards and visitors' PINs."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from terminal.kiosk.runner import Runner
from terminal.tui.controls.keys import Keypad
from terminal.tui.controls.pin import dots
from terminal.tui.controls.text import LONGEST, Key, Words
from terminal.tui.visitor.door import DoorPage
from terminal.tui.visitor.signs import PIN_PROMPTS

STALE = 2.0  # seconds after which stray keys are forgotten, lest they spoil the next card
ENDINGS = ("enter", "tab", "ctrl+j")  # readers can be set to send any of these


class VisitorScreen(DoorPage):
    """A card reader types like a keyboard. What is typed here is never shown."""

    def __init__(self, runner: Runner, clock: Callable[[], float]) -> None:
        super().__init__(runner)
        self._clock, self._typed, self._typed_at = clock, "", clock()
        self._dots, self._wants_pin = Words(id="dots"), False

    def under_sign(self) -> ComposeResult:
        yield Vertical(self._dots, Keypad(), id="entry")

    def controls(self) -> ComposeResult:
        with Horizontal(id="keys"):
            yield Key("Operator", "app.unlock", "ctrl+o", focusable=False, id="operator")

    def follow(self) -> None:
        super().follow()
        wanted = bool(self.sign and self.sign.line in PIN_PROMPTS)
        if wanted != self._wants_pin:
            # Half a PIN is not left for the next person, but one begun a moment early is kept.
            self._hold(self._recent() if wanted else "")
            self._wants_pin = wanted
            self.set_class(wanted, "typing")

    def on_key(self, event: events.Key) -> None:
        typed = self._recent()
        if event.key in ENDINGS:
            if typed:
                self.runner.enter(typed)
            self._hold("")
        elif event.key == "backspace":
            self._hold(typed[:-1])
        elif event.key == "escape":
            self._hold("")
        elif event.is_printable and event.character:
            self._hold((typed + event.character)[:LONGEST])

    def on_screen_suspend(self) -> None:
        self._hold("")

    def _recent(self) -> str:
        return self._typed if self._wants_pin or self._clock() - self._typed_at < STALE else ""

    def _hold(self, typed: str) -> None:
        self._typed, self._typed_at = typed, self._clock()
        self._dots.say(dots(typed))
