"""Undoes PNG's row filters for 16-bit grey, which is four fifths of a library's decoding time.

A filter predicts each byte from those to its left, above and above left, so a row decodes one
byte at a time. The pixels along a diagonal do not depend on each other, though. A band of rows is
therefore sheared, so that each diagonal lies in a line, and is decoded by vector instructions.
"""

import numpy as np
from numpy.typing import NDArray

from terminal.jit import kernel

Bytes = NDArray[np.uint8]
Pixels = NDArray[np.uint16]

FILTERS = 5
_SUB, _UP, _AVERAGE, _PAETH = range(1, FILTERS)
_BAND = 64  # rows; two bytes each fill whole vectors, and a band of 1280 columns stays in cache


def unfilter(lines: Bytes) -> Pixels:
    """(rows, 1 + 2 * columns) bytes, each row led by its filter, into (rows, columns) pixels."""
    filters, pixels = lines[:, 0].repeat(2), lines[:, 1:].view(np.uint16).copy()
    band = min(_BAND, len(lines))
    sheared = np.empty((pixels.shape[1] + band + 1, band + 1), np.uint16)
    _unfilter_bands(pixels, filters, sheared, sheared.view(np.uint8))
    return pixels.view(">u2")


@kernel
def _unfilter_bands(pixels: Pixels, filters: Bytes, sheared: Pixels, octets: Bytes) -> None:
    """Pixel (row, x) of a band goes to sheared[x + row + 2, row + 1], after the row above it."""
    rows, columns = pixels.shape
    band = sheared.shape[1] - 1
    for top in range(0, rows, band):
        height = min(band, rows - top)
        sheared[: band + 2] = 0
        for lane in range(height + 1):
            if top + lane:
                source, target = pixels[top + lane - 1], sheared[lane + 1 :, lane]
                for x in range(columns):
                    target[x] = source[x]
            else:
                sheared[:, 0] = 0
        kinds = filters[2 * top : 2 * (top + height)]
        for step in range(2, columns + height + 1):
            line, left, above, corner = (
                octets[step, 2:],
                octets[step - 1, 2:],
                octets[step - 1],
                octets[step - 2],
            )
            for i in range(len(kinds)):
                line[i] += _prediction(kinds[i], left[i], above[i], corner[i])
        for lane in range(1, height + 1):
            source, target = sheared[lane + 1 :, lane], pixels[top + lane - 1]
            for x in range(columns):
                target[x] = source[x]


@kernel
def _prediction(kind: np.uint8, left: np.uint8, above: np.uint8, corner: np.uint8) -> np.uint8:
    """Free of branches, and cast at each step so that numba keeps the vector lanes narrow."""
    down, across = np.int16(np.int16(above) - corner), np.int16(np.int16(left) - corner)
    from_left, from_above = np.int16(abs(down)), np.int16(abs(across))
    from_corner = np.int16(abs(np.int16(down + across)))
    paeth = above if from_above <= from_corner else corner
    paeth = left if from_left <= min(from_above, from_corner) else paeth
    guess = paeth if kind == _PAETH else np.uint8(0)
    guess = left if kind == _SUB else guess
    guess = above if kind == _UP else guess
    return np.uint8((np.int16(left) + above) >> 1) if kind == _AVERAGE else guess
