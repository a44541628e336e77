"""The mirror and the sign, side by side."""

from dataclasses import replace
from functools import partial

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from terminal import jit
from terminal.kiosk.runner import Runner
from terminal.kiosk.view import Phase, Picture, View
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Words
from terminal.tui.drawing import letters
from terminal.tui.drawing.canvas import Canvas, blank
from terminal.tui.drawing.inks import Hue, Pixels, ink
from terminal.tui.drawing.shapes import coverage
from terminal.tui.visitor.mirror import mirror
from terminal.tui.visitor.signs import Greeting, Sign, sign_for

IDLE_EVERY = 8  # frames to one drawing while nothing moves: furniture flickers with noise
MOVED_MM, MOVED_SHARE = 50.0, 0.02  # of the picture; noise alone stays under both


class DoorPage(Page):
    """A screen that whoever is at the camera may watch."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.sign: Sign | None = None
        self._mirror, self._board = Canvas(id="mirror"), Canvas(id="board")
        self._line, self._detail = Words(id="line"), Words(id="detail")
        self._shown, self._greeting = View(), Greeting()
        self._skipped, self._compiled = 0, list[str]()

    def under_sign(self) -> ComposeResult:
        return ()

    def controls(self) -> ComposeResult:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        sign = Vertical(self._board, self._line, self._detail, *self.under_sign(), id="sign")
        yield Horizontal(self._mirror, sign, id="door")
        yield from self.controls()

    def on_mount(self) -> None:
        jit.watchers.append(self._compiled.append)

    def on_unmount(self) -> None:
        jit.watchers.remove(self._compiled.append)

    def follow(self) -> None:
        super().follow()
        view, steps = self.runner.view, len(self._compiled)
        sign = sign_for(view, f"Compiling, this once: step {steps}" if steps else "")
        if self._greeting.overheard(view):
            sign = replace(sign, line="")
        if sign != self.sign:
            self.sign = sign
            self._board.paint(partial(board, sign))
            self._line.say(sign.line)
            self._detail.say(sign.detail)
        elif view is self._shown:
            return
        elif view.phase is Phase.IDLE and not _stirs(view.picture, self._shown.picture):
            self._skipped += 1
            if self._skipped % IDLE_EVERY:
                return
        self._shown = view
        hue = sign.hue if sign.hue is not Hue.BLUE or view.placed else None
        progress = view.enrolment.progress if view.enrolment else None
        if view.enrolment and hue is not Hue.RED:
            hue = Hue.GREEN
        self._mirror.paint(partial(mirror, view.picture, hue, progress))


def _stirs(now: Picture | None, before: Picture | None) -> bool:
    if not (now and before) or now.face:
        return True
    return bool(np.mean(np.abs(now.depth - before.depth) > MOVED_MM) > MOVED_SHARE)


def board(sign: Sign, height: int, width: int) -> Pixels:
    """The shape above the word, each as large as there is room for."""
    share = 4 if sign.shape else 1  # of the height, that the word may take one of
    scale = max(min(width // letters.WIDEST, height // (share * letters.HEIGHT)), 1)
    parts = [letters.lettering(sign.word, scale)[:height, :width].astype(np.float32)]
    gap = 3 * scale
    if sign.shape:
        side = max(min(height - len(parts[0]) - 2 * gap, round(0.6 * width)), 1)
        parts.append(coverage(sign.shape, side))
    pixels, bottom = blank(height, width), height
    for part in parts:
        rows, columns = part.shape
        left = (width - columns) // 2
        if bottom >= rows:
            pixels[bottom - rows : bottom, left : left + columns] = ink(sign.hue, part)
        bottom -= rows + gap
    return pixels
