"""A pixel is one byte, a hue and a tone. A palette turns two of them into a character."""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.color import Color
from rich.style import Style

from terminal.tui import theme

Pixels = NDArray[np.uint8]
TONES = 28  # more show no smoother a face, and cost more escape codes


class Hue(IntEnum):
    SKIN = 0
    GREY = 1
    BLUE = 2
    GREEN = 3
    RED = 4
    AMBER = 5


RAMPS = {
    Hue.SKIN: ("#27384d", "#5b7891", "#a9bfcc", "#fff8ec"),
    Hue.GREY: (theme.TEXT,),
    Hue.BLUE: (theme.BLUE,),
    Hue.GREEN: (theme.GREEN,),
    Hue.RED: (theme.RED,),
    Hue.AMBER: (theme.AMBER,),
}
BLACK, DARK, LIGHT, WHITE = 0, 8, 7, 15
CONSOLE_GREYS = (BLACK, DARK, LIGHT, WHITE)
CONSOLE_HUES = {Hue.BLUE: 6, Hue.GREEN: 2, Hue.RED: 1, Hue.AMBER: 3}
BRIGHT = 8
# Stippling gives the console a grey between each two of its four: (ink, paper) by half steps.
STIPPLES = {1: (DARK, BLACK), 3: (DARK, LIGHT), 5: (WHITE, LIGHT)}


def ink(hue: Hue, strength: ArrayLike = 1.0) -> Pixels:
    """Strength runs from 0, the background in any hue, to 1."""
    tone = np.rint(np.asarray(strength, np.float32).clip(0, 1) * (TONES - 1)).astype(np.uint8)
    return np.where(tone > 0, tone + np.uint8(hue * TONES), np.uint8(0))


class Palette(dict[int, tuple[str, Style]]):
    """The character and style for `upper << 8 | lower`, worked out when first needed."""

    def __init__(self, color_system: str | None) -> None:
        self._console = theme.theme_for(color_system) is theme.CONSOLE
        self._tinted = color_system == "truecolor"  # 256 colours have fine steps only in grey

    def __missing__(self, pair: int) -> tuple[str, Style]:
        upper, lower = divmod(pair, 256)
        if self._console:
            glyph, *numbers = _console_cell(upper, lower)
            colours = [Color.from_ansi(number) for number in numbers]
        else:
            glyph, colours = " " if upper == lower else "▀", [self._rgb(upper), self._rgb(lower)]
        self[pair] = glyph, Style(color=colours[0], bgcolor=colours[1])
        return self[pair]

    def _rgb(self, pixel: int) -> Color:
        hue, tone = divmod(pixel, TONES)
        ramp = RAMPS[Hue(hue) if hue or self._tinted else Hue.GREY]
        stops = np.array([Color.parse(stop).get_truecolor() for stop in (theme.NIGHT, *ramp)])
        places = np.linspace(0, TONES - 1, len(stops))
        return Color.from_rgb(*(np.interp(tone, places, channel) for channel in stops.T))


@cache
def palette_for(color_system: str | None) -> Palette:
    return Palette(color_system)


def _console_cell(upper: int, lower: int) -> tuple[str, int, int]:
    """A character, its ink and its paper, which cannot be bright."""
    if max(upper, lower) < TONES and abs(upper - lower) < TONES / 4:
        step = round((upper + lower) / (TONES - 1) * 3)
        return ("▒", *STIPPLES[step]) if step % 2 else ("█", CONSOLE_GREYS[step // 2], BLACK)
    top, bottom = _console_colour(upper), _console_colour(lower)
    if top == bottom:
        return "█", top, BLACK
    if top < BRIGHT or bottom == DARK:
        return "▄", bottom, top % BRIGHT
    return "▀", top, bottom % BRIGHT


def _console_colour(pixel: int) -> int:
    hue, tone = divmod(pixel, TONES)
    third = round(tone / (TONES - 1) * 3)
    if (dull := CONSOLE_HUES.get(Hue(hue))) is None:
        return CONSOLE_GREYS[third]
    return (BLACK, dull, dull + BRIGHT, dull + BRIGHT)[third]
