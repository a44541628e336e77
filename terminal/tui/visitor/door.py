"""The mirror and the sign, side by side."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from terminal.kiosk.view import Phase, View
from terminal.tui.controls.text import Words
from terminal.tui.drawing import letters
from terminal.tui.drawing.canvas import Canvas, blank
from terminal.tui.drawing.inks import Hue, Pixels, ink
from terminal.tui.drawing.shapes import coverage
from terminal.tui.visitor.mirror import mirror
from terminal.tui.visitor.signs import Sign, sign_for

IDLE_EVERY = 8  # views to one drawing while nobody is there: furniture flickers with noise


class Door(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self.sign: Sign | None = None
        self._mirror, self._board = Canvas(id="mirror"), Canvas(id="board")
        self._line, self._detail = Words(id="line"), Words(id="detail")
        self._skipped = 0

    def compose(self) -> ComposeResult:
        yield self._mirror
        yield Vertical(self._board, self._line, self._detail, id="sign")

    def show(self, view: View) -> None:
        sign = sign_for(view)
        if sign != self.sign:
            self.sign = sign
            self._board.paint(partial(board, sign))
            self._line.say(sign.line)
            self._detail.say(sign.detail)
        elif view.phase is Phase.IDLE and not (view.picture and view.picture.face):
            self._skipped += 1
            if self._skipped % IDLE_EVERY:
                return
        hue = sign.hue if sign.hue is not Hue.BLUE or view.placed else None
        progress = view.enrolment.progress if view.enrolment else None
        if view.enrolment and hue is not Hue.RED:
            hue = Hue.GREEN
        self._mirror.paint(partial(mirror, view.picture, hue, progress))


def board(sign: Sign, height: int, width: int) -> Pixels:
    """The shape above the word, each as large as there is room for."""
    scale = max(min(width // letters.WIDEST, height // (4 * letters.HEIGHT)), 1)
    word = letters.lettering(sign.word, scale)[:height, :width]
    gap = 3 * scale
    side = max(min(height - len(word) - 2 * gap, round(0.6 * width)), 1)
    pixels, bottom = blank(height, width), height
    for part in (word, coverage(sign.shape, side)):
        rows, columns = part.shape
        left = (width - columns) // 2
        if bottom >= rows:
            pixels[bottom - rows : bottom, left : left + columns] = ink(sign.hue, part)
        bottom -= rows + gap
    return pixels
