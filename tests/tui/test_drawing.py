import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terminal.kiosk.placement import picture
from terminal.kiosk.view import Guidance, Phase, Prompt, View
from terminal.tui.drawing import letters
from terminal.tui.drawing.inks import TONES, Hue, palette_for
from terminal.tui.visitor.door import board
from terminal.tui.visitor.mirror import mirror
from terminal.tui.visitor.signs import sign_for
from tests.kiosk.footage import FIRST, standing

PIXELS = st.integers(0, len(Hue) * TONES - 1)


@pytest.fixture(scope="module")
def face():
    return picture(standing(FIRST)[0], None)


def test_any_word_can_be_drawn():
    assert letters.GLYPHS.keys() == set(string.ascii_uppercase + string.digits + " ")


def test_every_word_fits_half_of_the_narrowest_screen(face):
    views = [
        *(View(guidance=guidance, picture=face) for guidance in Guidance),
        *(View(prompt=prompt, picture=face) for prompt in Prompt),
        *(View(Phase.PAUSED, pause_left=seconds) for seconds in range(1, 31)),
    ]
    for view in views:
        assert letters.lettering(sign_for(view).word, 1).shape[1] <= letters.WIDEST


@pytest.mark.parametrize("size", [(2, 1), (2, 40), (44, 1), (44, 40), (300, 20), (20, 300)])
def test_a_picture_fills_a_window_of_any_size(face, size):
    assert mirror(face, None, None, *size).shape == size
    assert board(sign_for(View()), *size).shape == size


def test_the_whole_guide_is_in_view_and_progress_runs_clockwise(face):
    pixels = mirror(face, Hue.GREEN, 0.25, 44, 40)
    assert not pixels[0].any()
    rows, columns = np.nonzero(pixels // TONES == Hue.GREEN)
    assert (rows.max(), columns.min()) == (21, 20)


@given(PIXELS, PIXELS)
def test_the_console_gets_only_characters_and_backgrounds_that_it_has(upper, lower):
    glyph, style = palette_for("standard")[upper << 8 | lower]
    assert glyph.encode("cp437")
    assert style.color.number < 16
    assert style.bgcolor.number < 8
