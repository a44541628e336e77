"""A widget that shows pixels, and sends the terminal only the rows that changed."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from textual.filter import LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from terminal.tui.drawing.inks import Pixels, palette_for

Painter = Callable[[int, int], Pixels]
"""From a height and a width to that many pixels."""


def blank(height: int, width: int) -> Pixels:
    return np.zeros((height, width), np.uint8)


class Canvas(Widget):
    def __init__(self, painter: Painter = blank, id: str | None = None) -> None:
        super().__init__(id=id)
        self._painter = painter
        self._pairs: NDArray[np.integer] = np.zeros((0, 0), np.uint16)

    def paint(self, painter: Painter) -> None:
        """The painter is called now, and again whenever the size changes."""
        self._painter = painter
        width, height = self.size
        if not (width and height):
            return
        pixels, before = painter(2 * height, width), self._pairs
        self._pairs = pixels[::2].astype(np.uint16) << 8 | pixels[1::2]
        if before.shape != self._pairs.shape:
            self.refresh()
        elif rows := np.flatnonzero((before != self._pairs).any(axis=1)).tolist():
            self.refresh(Region(0, rows[0], width, rows[-1] - rows[0] + 1))

    def on_resize(self) -> None:
        self.paint(self._painter)

    def render_line(self, y: int) -> Strip:
        palette = palette_for(self.app.console.color_system)
        if y >= len(self._pairs):
            return Strip.blank(self.size.width, palette[0][1])
        row = self._pairs[y]
        starts = [0, *(np.flatnonzero(row[1:] != row[:-1]) + 1).tolist()]
        cells = map(palette.__getitem__, row[starts].tolist())
        runs = zip(cells, starts, [*starts[1:], len(row)], strict=True)
        segments = [Segment(glyph * (end - start), style) for (glyph, style), start, end in runs]
        return Strip(segments, len(row))

    def get_line_filters(self) -> Sequence[LineFilter]:
        # The palette already suits the terminal, and converting it again doubles a frame's cost.
        return super().get_line_filters() if self.app.no_color else ()
