"""The visitor's own face, inside the guide that doubles as an enrolment's progress ring."""

from functools import lru_cache

import numpy as np

from terminal.kiosk.view import Oval, Picture
from terminal.scan import Floats
from terminal.tui.drawing.canvas import blank
from terminal.tui.drawing.inks import Hue, Pixels, ink
from terminal.tui.drawing.shading import resample, shade

MARGIN = 1.35, 1.16  # the guide's width and height, as multiples of a well-placed head's
FILL = 0.9  # of the canvas, that the guide takes
DASHES = 18
TRACK = 0.24  # the strength of the part of the ring still to go


def mirror(
    picture: Picture | None, hue: Hue | None, progress: float | None, height: int, width: int
) -> Pixels:
    """Without a hue the guide is dashed. With progress, that much of it is lit, clockwise."""
    if picture is None:
        return blank(height, width)
    scale, ring, bearing, spotlight = _guide(picture.guide, height, width)
    pixels = blank(height, width)
    if picture.depth.any():
        light = shade(picture.depth, picture.pitch)
        middle = picture.guide.y, picture.guide.x
        light = resample(light, height, width, scale / len(light), middle)
        pixels = ink(Hue.SKIN, light * spotlight)
    if progress is not None:
        lit = ink(hue or Hue.GREEN, ring)
        line = np.where(bearing < progress, lit, ink(Hue.GREY, TRACK * ring))
    elif hue is None:
        line = ink(Hue.GREY, 0.45 * ring * (np.cos(2 * np.pi * DASHES * bearing) > -0.3))
    else:
        line = ink(hue, ring)
    return np.where(line > 0, line, pixels)


@lru_cache(2)
def _guide(head: Oval, height: int, width: int) -> tuple[float, Floats, Floats, Floats]:
    """Pixels across the picture, and each one's cover by the ring, share of a turn, and light."""
    wide, tall = head.width * MARGIN[0], head.height * MARGIN[1]
    scale = FILL * min(height / tall, width / wide)
    y, x = np.indices((height, width), np.float32) + 0.5
    y, x = (y - height / 2) / scale + head.y, (x - width / 2) / scale + head.x
    across, down = (x - head.x) / (wide / 2), (y - head.y) / (tall / 2)
    radius = np.hypot(across, down) + 1e-6
    slope = np.hypot(across / wide, down / tall) * 2 / radius + 1e-6
    outside = (radius - 1) / slope * scale  # in pixels
    ring = np.clip(0.5 + max(0.65, scale / 110) - np.abs(outside), 0, 1)
    bearing = np.arctan2(across, -down) / (2 * np.pi) % 1
    # Shoulders fade out before the edge of the picture or of the canvas can cut them off.
    edge = np.clip((0.5 - np.maximum(np.abs(x - 0.5), np.abs(y - 0.5))) * 12, 0, 1)
    edge *= np.clip((height / 2 / scale - np.abs(y - head.y)) * 8, 0, 1)
    return scale, ring * (ring > 0.2), bearing, np.where(outside < 0, 1, 0.5) * edge
