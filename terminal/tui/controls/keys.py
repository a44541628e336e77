"""Keys to tap. They type as a real keyboard does, so screens need not know the difference."""

from collections.abc import Sequence
from itertools import pairwise

from textual import events
from textual.content import Content
from textual.widget import Widget

NAMED = {"Delete": "backspace", "OK": "enter", "Space": "space", "Cancel": "escape"}


class Keys(Widget):
    """One widget for all the keys, since a button for each is slow to appear."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        super().__init__()
        self.rows = rows

    def render(self) -> Content:
        width, pitch = self.size.width, self._pitch
        lines = []
        for row in self.rows:
            edges = [width * number // len(row) for number in range(len(row) + 1)]
            widths = [right - left - 1 for left, right in pairwise(edges)]
            for line in range(pitch):
                faces = map(_face, row, widths, [line] * len(row), [pitch] * len(row))
                lines.append(Content(" ").join(faces))
        return Content("\n").join(lines)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (at := event.get_content_offset(self)) and at.y < self._pitch * len(self.rows):
            row = self.rows[at.y // self._pitch]
            self.tap(row[((at.x + 1) * len(row) - 1) // self.size.width])

    def tap(self, label: str) -> None:
        character = " " if label == "Space" else None if label in NAMED else label
        self.app.post_message(events.Key(NAMED.get(label, label), character))

    @property
    def _pitch(self) -> int:
        return max(self.size.height // len(self.rows), 1)


class Keypad(Keys):
    def __init__(self) -> None:
        super().__init__(["123", "456", "789", ["Delete", "0", "OK"]])


class Keyboard(Keys):
    """Hidden until a field is tapped."""

    LETTERS = ("1234567890-:", "qwertyuiop',", "asdfghjkl.;/", "zxcvbnmáéñöü")

    def __init__(self) -> None:
        super().__init__([])
        self._shift(False)

    def tap(self, label: str) -> None:
        if label in ("Hide", "OK"):
            self.display = False
        if label not in ("Hide", "Shift"):
            super().tap(label)
        self._shift(label == "Shift" and not self._shifted)

    def _shift(self, shifted: bool) -> None:
        self._shifted = shifted
        letters = [row.upper() if shifted else row for row in self.LETTERS]
        self.rows = [*letters, ["Hide", "Shift", "Space", "Delete", "OK"]]
        self.refresh()


def _face(label: str, width: int, line: int, pitch: int) -> Content:
    """One line of a key. Half blocks above and below leave a gap between rows."""
    if line == (pitch - 1) // 2:
        return Content.styled(label.center(width)[:width], "bold $foreground on $panel")
    return Content.styled({0: "▄", pitch - 1: "▀"}.get(line, "█") * width, "$panel")
