"""The terminal's screen: the visitor's view, and the lock in front of everything else."""

import sys
import time
import traceback
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.driver import Driver

from terminal.kiosk.demo import Demo
from terminal.kiosk.runner import Runner
from terminal.tui.controls.page import Page
from terminal.tui.logs import logs_off_screen
from terminal.tui.operator.unlock import UnlockScreen
from terminal.tui.theme import theme_for
from terminal.tui.visitor.demo import DemoScreen
from terminal.tui.visitor.screen import VisitorScreen

FRAME_RATE = 20  # drawings a second
# Seconds without a key or a tap, after which the visitor's screen comes back
IDLE, IDLE_AT_PIN = 60.0, 15.0
ACTIVITY = (events.Key, events.MouseDown, events.Paste)


# Textual's own bindings quit, and its command palette quits and saves screenshots.
class Terminal(App[None], inherit_bindings=False):
    TITLE = "faceterm"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [("ctrl+o,ctrl+q,ctrl+c", "unlock")]
    VERTICAL_BREAKPOINTS = [(0, "short"), (36, "tall")]  # noqa: RUF012 (as Textual declares it)

    def __init__(
        self, runner: Runner, demo: Demo | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__()
        self._runner, self._demo, self._clock, self._touched = runner, demo, clock, clock()
        theme = theme_for(self.console.color_system)
        self.register_theme(theme)
        self.theme, self.animation_level = theme.name, "none"

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from terminal.tui.driver import SturdyDriver

        return SturdyDriver

    def get_default_screen(self) -> Page:
        return DemoScreen(self._demo) if self._demo else VisitorScreen(self._runner, self._clock)

    def on_mount(self) -> None:
        self.set_interval(1 / FRAME_RATE, self.follow)

    def on_ready(self) -> None:
        self._runner.start()  # only once the screen is drawn, since compiling holds the GIL

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, ACTIVITY):
            self._lock_if_idle()  # after a stall, a key may arrive before the timer does
            self._touched = self._clock()
        await super().on_event(event)

    def follow(self) -> None:
        if self._runner.finished.is_set():
            self.exit()
        elif self.screen_stack:
            self._lock_if_idle()
            if isinstance(self.screen, Page) and self.screen.is_mounted:
                self.screen.follow()

    def action_unlock(self) -> None:
        if len(self.screen_stack) == 1:
            hint = f"The demo's PIN is {self._demo.pin}" if self._demo else ""
            self.push_screen(UnlockScreen(self._runner, hint))

    def action_lock(self) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()

    def _lock_if_idle(self) -> None:
        patience = IDLE_AT_PIN if isinstance(self.screen, UnlockScreen) else IDLE
        if self._clock() - self._touched > patience:
            self.action_lock()

    def _fatal_error(self) -> None:
        # Textual's report prints local variables, and those hold names and PINs.
        self.panic(Text(traceback.format_exc()))


def show(runner: Runner, demo: Demo | None = None) -> None:
    """Starts the runner, and shows it until the operator quits or it finishes."""
    app = Terminal(runner, demo)
    with logs_off_screen():
        app.run()
    if app.return_code != 0:
        raise SystemExit(1)
