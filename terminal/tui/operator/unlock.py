"""The only way to the operator's screens."""

from terminal.kiosk.pin import HOW_TO_SET, Attempt
from terminal.kiosk.runner import Runner
from terminal.tui.controls.pin import PinPage
from terminal.tui.operator.screen import OperatorScreen


class UnlockScreen(PinPage):
    def __init__(self, runner: Runner, hint: str = "") -> None:
        super().__init__(runner, "Operator PIN", hint)

    def on_mount(self) -> None:
        self.read(self, lambda: self.runner.pin.is_set, self._warn)

    def submit(self, pin: str) -> None:
        self.change(lambda: self.runner.pin.check(pin), self._answered)

    def _warn(self, is_set: bool) -> None:
        if not is_set:
            self.complain(HOW_TO_SET)

    def _answered(self, attempt: Attempt) -> None:
        if attempt.granted:
            self.app.switch_screen(OperatorScreen(self.runner))
        else:
            self.complain(attempt.message)
