"""The screen that the terminal shows whenever it is locked."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from terminal.kiosk.runner import Runner
from terminal.kiosk.view import View
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Key
from terminal.tui.visitor.door import Door


class VisitorScreen(Page):
    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.door = Door()
        self._shown: View | None = None

    def body(self) -> ComposeResult:
        yield self.door
        yield from self.controls()

    def controls(self) -> ComposeResult:
        with Horizontal(id="keys"):
            yield Key("Operator", "unlock", "ctrl+o", focusable=False, id="operator")

    def follow(self) -> None:
        super().follow()
        if (view := self.runner.view) is not self._shown:
            self._shown = view
            self.door.show(view)

    async def action_unlock(self) -> None:
        await self.app.run_action("unlock")
