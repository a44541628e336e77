"""Range images of the Texas 3D Face Recognition Database: `*_Range.png`."""

from pathlib import Path

import numpy as np

from terminal.capture.formats import png
from terminal.scan import Cloud

STEP = 0.32  # mm a pixel, and a grey level


def is_range_image(path: Path) -> bool:
    """A 16-bit image of that name is an ordinary depth image."""
    return path.name.lower().endswith("_range.png") and png.is_picture(path)


def read_range_image(path: Path) -> Cloud:
    """With y up and the face looking along +z, like the other research sets."""
    levels = png.read_grey_picture(path)
    rows, columns = np.nonzero(levels)
    points = np.column_stack([columns, len(levels) - 1 - rows, levels[rows, columns]])
    return Cloud(np.multiply(points, STEP, dtype=np.float32))
