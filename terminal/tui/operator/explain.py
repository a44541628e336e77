"""Why the last visit went as it did."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from terminal.gallery.times import clock_time
from terminal.kiosk.explanation import Comparison, Explanation
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Words, literal
from terminal.tui.drawing.canvas import Canvas, Painter, blank
from terminal.tui.operator import plots
from terminal.tui.operator.log import STYLES

NOTHING = "There is no decision to explain. Only the last is kept, and only in memory."
PROFILE_KEY = Content.assemble(("─ visitor ", "$primary"), ("■ enrolled", "$muted"))
MAP_KEY = Content.assemble(
    ("■", "$success"),
    f" {plots.AGREES:g} ",
    ("■", "$warning"),
    f" {plots.DIFFERS:g} ",
    ("■", "$error"),
    " mm",
)


class ExplainTab(Horizontal):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._shown: Explanation | None = None
        self._verdict, self._scores = Words(NOTHING, id="verdict"), Words(id="scores")
        self._gauge, self._profiles, self._map = Canvas(id="gauge"), Canvas(), Canvas()

    def compose(self) -> ComposeResult:
        yield Vertical(self._verdict, self._gauge, self._scores, id="figures")
        for title, plot, key in (
            ("Profiles", self._profiles, PROFILE_KEY),
            ("Differences", self._map, MAP_KEY),
        ):
            with Vertical(classes="plot"):
                yield from (Words(title, classes="title"), plot, Words(key, classes="key"))

    def on_mount(self) -> None:
        self._follow()
        self.set_interval(0.5, self._follow)

    def _follow(self) -> None:
        explanation = self._page.runner.explanation
        if explanation is self._shown:
            return
        self._shown = explanation
        self._verdict.say(_verdict(explanation) if explanation else NOTHING)
        self._scores.say(_scores(explanation) if explanation else "")
        self._gauge.paint(_gauge(explanation) if explanation else blank)
        self._plot(None)
        self._page.read(self, explanation.comparison if explanation else lambda: None, self._plot)

    def _plot(self, comparison: Comparison | None) -> None:
        self.set_class(comparison is not None, "compared")
        self._profiles.paint(partial(plots.profiles, comparison) if comparison else blank)
        self._map.paint(partial(plots.differences, comparison) if comparison else blank)


def _gauge(explanation: Explanation) -> Painter:
    score, limits = explanation.outcome.score, explanation.thresholds
    return partial(plots.gauge, score, limits) if limits and score is not None else blank


def _verdict(explanation: Explanation) -> Content:
    outcome = explanation.outcome
    return Content.assemble(
        (outcome.decision.replace("_", " ").upper(), f"bold {STYLES.get(outcome.decision, '')}"),
        (f"  {clock_time(outcome.time)}  {outcome.seconds:.1f} s\n", "$muted"),
        literal(outcome.reason),
    )


def _scores(explanation: Explanation) -> Content:
    limits, lines = explanation.thresholds, []
    if limits and explanation.candidates:
        lines += [
            _row(explanation.candidates[0].score, "score", "bold"),
            _row(limits.accept, "or more is accepted", "$success"),
            _row(limits.reject, "or less is rejected", "$error"),
            Content.styled("\nCandidates", "$muted"),
            *(_row(each.score, each.person.name) for each in explanation.candidates),
        ]
    return Content("\n").join(lines)


def _row(score: float, text: str, style: str = "") -> Content:
    return literal(f"{score:5.1f}  ", style) + literal(text)
