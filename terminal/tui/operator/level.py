"""How strict the terminal is."""

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll

from terminal.engine.choices import Level
from terminal.engine.decision import IDENTIFY
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Key, Words, choose

ADVICE = (
    "A stricter level lets fewer strangers in, and asks members to try again more often. "
    "This choice holds until it is changed here or in faceterm.toml."
)


class LevelTab(VerticalScroll, can_focus=False):
    def __init__(self, page: Page) -> None:
        super().__init__(classes="card")
        self._page, self._report = page, Words(id="report")

    def compose(self) -> ComposeResult:
        yield from (Words("Level", classes="heading"), Words(ADVICE, classes="prose"))
        for level in Level:
            with Horizontal(classes="choice"):
                yield Key(level.title(), f"set('{level}')", id=level)
                yield Words(f"set to admit at most 1 stranger in {10 ** IDENTIFY[level]:,.0f}")
        yield self._report

    def on_mount(self) -> None:
        self._mark(None)

    def action_set(self, level: str) -> None:
        self._page.change(lambda: self._page.runner.set_level(Level(level)), self._mark)

    def _mark(self, _: None) -> None:
        level = self._page.runner.level
        choose(self.query(Key), level)
        self._report.say(f"The level is {level}.")
