"""Signs that differ in outline, for those who cannot tell their colours apart or read the word."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw

from terminal.scan import Floats

Line = tuple[tuple[float, float], ...]
"""Points in a square from -1 to 1, y downwards."""
FINE = 8  # drawn this many times too large, for smooth edges


@dataclass(frozen=True)
class Shape:
    strokes: tuple[Line, ...]
    plate: Line = ()
    """A solid that the strokes are cut out of."""
    weight: float = 0.24
    turn: int = 0


def _arc(radius: float, first: float, last: float, corners: int = 48, y: float = 0) -> Line:
    angles = np.radians(np.linspace(first, last, corners + 1))
    return tuple((radius * np.cos(angle), y + radius * np.sin(angle)) for angle in angles)


def _mirrored(line: Line) -> tuple[Line, Line]:
    return line, tuple((-x, y) for x, y in line)


def _fourfold(line: Line) -> tuple[Line, ...]:
    return *_mirrored(line), *_mirrored(tuple((x, -y) for x, y in line))


TICK = Shape((((-0.48, 0.04), (-0.14, 0.38), (0.48, -0.34)),), _arc(1, 0, 360))
CROSS = Shape(_mirrored(((-0.4, -0.4), (0.4, 0.4))), _arc(1.08, 22.5, 382.5, 8))
WARNING = Shape((((0, -0.3), (0, 0.2)), ((0, 0.62),)), ((0, -1), (1, 0.92), (-1, 0.92)))
HOURGLASS = Shape((((-0.6, -0.85), (0.6, -0.85), (-0.6, 0.85), (0.6, 0.85), (-0.6, -0.85)),))
RIGHT = Shape((((-0.8, 0), (0.8, 0)), ((0.15, -0.65), (0.8, 0), (0.15, 0.65))), weight=0.3)
UP, LEFT, DOWN = (replace(RIGHT, turn=turn) for turn in (90, 180, 270))
GROW = Shape(
    _fourfold(((0.35, 0.85), (0.85, 0.85), (0.85, 0.35), (0.85, 0.85), (0.25, 0.25))), weight=0.18
)
SHRINK = Shape(
    _fourfold(((0.3, 0.8), (0.3, 0.3), (0.8, 0.3), (0.3, 0.3), (0.88, 0.88))), weight=0.18
)
FACE = Shape(
    (
        *_fourfold(((0.5, 0.92), (0.78, 0.92), (0.92, 0.78), (0.92, 0.5))),
        *_mirrored(((0.34, -0.36), (0.34, -0.16))),
        _arc(0.5, 40, 140, y=-0.02),
    ),
    weight=0.15,
)
CARD = Shape(
    (((-1, -0.3), (1, -0.3)), ((-0.65, 0.32), (-0.2, 0.32))),
    ((-1, -0.68), (1, -0.68), (1, 0.68), (-1, 0.68)),
    weight=0.2,
)


def coverage(shape: Shape, side: int) -> Floats:
    """(side, side): how much of each pixel the shape covers."""
    half = side * FINE / 2
    image = Image.new("L", (side * FINE, side * FINE))
    pen, fill, width = ImageDraw.Draw(image), 0 if shape.plate else 255, shape.weight * half

    def placed(line: Line) -> list[tuple[float, float]]:
        return [((x + 1) * half, (y + 1) * half) for x, y in line]

    if shape.plate:
        pen.polygon(placed(shape.plate), 255)
    for stroke in map(placed, shape.strokes):
        pen.line(stroke, fill, round(width))
        for point in stroke:
            pen.circle(point, width / 2, fill)
    return np.asarray(image.rotate(shape.turn).reduce(FINE), np.float32) / np.float32(255)
