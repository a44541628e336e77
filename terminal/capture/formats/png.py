"""Depth images: 16-bit grey PNGs, alone or as a burst folder."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from terminal.capture.formats.intrinsics import Hints, find_intrinsics
from terminal.capture.formats.limits import damaged, read_file
from terminal.scan import FRAME_RATE, Frame, InputError


def frames(path: Path, hints: Hints) -> Iterator[Frame]:
    files = sorted(path.glob("depth/*.png")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: a folder with no depth/*.png in it")
    for index, file in enumerate(files):
        try:
            pixels = np.asarray(Image.open(io.BytesIO(read_file(file))))
        except OSError as error:
            raise damaged(file, str(error)) from None
        lens, scale = find_intrinsics(path, path if path.is_dir() else path.parent, hints)
        yield Frame(np.multiply(pixels, 1000 / scale, dtype=np.float32), lens, index / FRAME_RATE)
