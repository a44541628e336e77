"""What all screens share: the status line, the keyboard to tap, and waiting for slow work."""

import asyncio
from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import Screen
from textual.widget import Widget

from terminal.kiosk.doorkeeper import fault
from terminal.kiosk.runner import Runner
from terminal.scan import InputError
from terminal.tui.controls.keys import Keyboard
from terminal.tui.controls.status import StatusLine
from terminal.tui.controls.text import Field, Words

Answer = TypeVar("Answer")
STATUS_EVERY = 10  # calls of `follow` to one update, so that the frame rate can be read


class Page(Screen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("tab,down,right", "app.focus_next"),
        ("shift+tab,up,left", "app.focus_previous"),
    ]

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.runner = runner
        self._status, self._problem = StatusLine(), Words(id="problem")
        self._follows = 0

    def compose(self) -> ComposeResult:
        with Vertical(id="body"):
            yield from self.body()
        yield from (self._problem, Keyboard(), self._status)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def follow(self) -> None:
        """Catches up with the kiosk. The app calls it for each frame, on the top screen only."""
        if self._follows % STATUS_EVERY == 0:
            self._status.show(self.runner.view)
        self._follows += 1

    def on_screen_resume(self) -> None:
        self._follows = 0

    def complain(self, problem: str) -> None:
        """An empty problem takes the last one away."""
        self._problem.say(problem)
        self._problem.display = bool(problem)

    def read(
        self, reader: Widget, work: Callable[[], Answer], then: Callable[[Answer], object]
    ) -> None:
        """Works on another thread. A reader gets the answer to its latest question only."""
        reader.run_worker(self._await(work, then), group="read", exclusive=True)

    def change(self, work: Callable[[], Answer], then: Callable[[Answer], object]) -> None:
        """Works on another thread. A second tap before it has finished does nothing."""
        if not any(w.node is self and w.group == "change" for w in self.workers):
            self.complain("")
            self.run_worker(self._await(work, then), group="change")

    async def _await(self, work: Callable[[], Answer], then: Callable[[Answer], object]) -> None:
        try:
            answer = await asyncio.to_thread(work)
        except InputError as error:
            self.complain(str(error))
        except Exception as error:  # the door must go on working
            self.complain(fault("the operator's request", error))
        else:
            if self in self.app.screen_stack:  # the terminal may have locked meanwhile
                then(answer)

    def on_field_touched(self, _: Field.Touched) -> None:
        self.query_one(Keyboard).display = True
        if self.focused:
            self.call_after_refresh(self.focused.scroll_visible, animate=False)

    def action_close(self) -> None:
        if self.is_active:
            self.app.pop_screen()
