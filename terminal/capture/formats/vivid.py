"""Minolta Vivid range images, as in FRGC: `.abs` and `.abs.gz`."""

import re
from pathlib import Path

import numpy as np

from terminal.capture.formats.disk import read_unzipped
from terminal.capture.formats.limits import check_pixels, damaged
from terminal.capture.formats.numbers import read_numbers
from terminal.capture.formats.surfaces import measured
from terminal.scan import Cloud

_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(\d{1,9})\s+rows\s+(\d{1,9})\s+columns\s+pixels[^:]{0,80}:", re.I
)


def read_abs(path: Path) -> Cloud:
    text = read_unzipped(path)
    header = _HEADER.match(text)
    if not header:
        raise damaged(path, 'it does not begin like "480 rows", "640 columns", "pixels (...):"')
    rows, columns = map(int, header.groups())
    check_pixels(path, rows, columns)
    expected = 4 * rows * columns
    values = read_numbers(path, memoryview(text)[header.end() :], expected)
    if len(values) < expected:
        raise damaged(path, f"it holds {len(values):,} of its {expected:,} numbers")
    planes = values.reshape(4, -1)
    return Cloud(measured(planes[1:].take(np.flatnonzero(planes[0]), axis=1).T))
