"""The event log, newest first."""

from collections.abc import Sequence

from textual.app import ComposeResult

from terminal.engine.decision import Decision
from terminal.gallery.events import Event, Filter
from terminal.gallery.times import clock_time
from terminal.tui.controls.pager import Column, Pager
from terminal.tui.controls.text import Key, choose

FILTERS = {
    "all": Filter(),
    "accepted": Filter(kinds=[Decision.ACCEPT]),
    "refused": Filter(kinds=[each for each in Decision if each is not Decision.ACCEPT]),
}
STYLES: dict[str, str] = {
    Decision.ACCEPT: "$success",
    Decision.REJECT: "$error",
    Decision.NO_FACE: "$error",
    Decision.ERROR: "$warning",
}
FOLLOW = 2.0  # seconds between looks for new events


class LogTab(Pager[Event]):
    nothing = "No events"
    columns = (
        Column[Event]("Time", lambda event: clock_time(event.time)[5:], 14),
        Column[Event](
            "Event", lambda e: e.kind.replace("_", " "), 8, lambda e: STYLES.get(e.kind, "")
        ),
        Column[Event]("Person", lambda event: event.person or "", 16),
        Column[Event]("Score", lambda e: "" if e.score is None else f"{e.score:5.1f}", 5),
        Column[Event]("Reason", lambda event: event.reason),
    )
    _wanted = FILTERS["all"]

    def above(self) -> ComposeResult:
        for name in FILTERS:
            yield Key(name.title(), f"filter('{name}')", id=name, classes="filter")

    def on_mount(self) -> None:
        choose(self.query(".filter"), "all")
        self.set_interval(FOLLOW, self._follow)

    def fetch(self, count: int, skip: int) -> tuple[Sequence[Event], None]:
        return self.page.runner.gallery.events.latest(skip + count, self._wanted)[skip:], None

    def note(self, row: Event) -> str:
        return ": ".join(filter(None, [row.person, row.reason]))

    def action_filter(self, name: str) -> None:
        choose(self.query(".filter"), name)
        self._wanted = FILTERS[name]
        self.restart()

    def _follow(self) -> None:
        if self._first == 0:
            self.load()
