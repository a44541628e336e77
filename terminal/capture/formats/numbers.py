"""Decimal text into numbers, compiled: most of the time of reading any text format."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from terminal.capture.formats.limits import damaged
from terminal.jit import kernel
from terminal.scan import Doubles, Floats

NO_VALUE = -999_999.0  # the Vivid's mark for a missing point; "nan" and "inf" read as this too

_SPACE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO, _NINE, _E, _I, _N = b" +,-.09ein"
_LOWER_CASE = 0x20
_LEAST_POWER, _MOST_POWER, _LARGEST = -70, 40, 1e38  # around the range of float32
_POWERS = np.array([float(f"1e{power}") for power in range(_LEAST_POWER, _MOST_POWER + 1)])
_WORD = re.compile(rb"[^\x00- ,]{0,20}")


def read_numbers(path: Path, text: bytes | memoryview, most: int) -> Floats:
    """The numbers in a text, between spaces or commas. Whole numbers are exact up to 2^24."""
    values = np.empty(min(most, len(text) // 2 + 1), np.float32)
    count, stop = _parse(np.frombuffer(text, np.uint8), values, _POWERS)
    if stop < len(text):
        if count == len(values):
            raise damaged(path, f"it holds more than {most:,} numbers")
        word = b"".join(_WORD.findall(text[stop : stop + 20])[:1])
        raise damaged(path, f"{ascii(word)[1:]} stands where a number should")
    return values[:count]


@kernel
def _parse(text: NDArray[np.uint8], values: Floats, powers: Doubles) -> tuple[int, int]:
    """How many values were filled, and where the first word that was not taken starts."""
    # Unsigned, so that numba adds no test for a negative index to each byte read.
    one, at, end, count = np.uint64(1), np.uint64(0), np.uint64(len(text)), 0
    while at < end:
        if _is_gap(text[at]):
            at += one
            continue
        start, negative = at, text[at] == _MINUS
        if negative or text[at] == _PLUS:
            at += one
        digits, places, mantissa = 0, 0, 0
        while at < end and _ZERO <= text[at] <= _NINE:
            if mantissa < 10**17:
                mantissa = 10 * mantissa + int(text[at]) - _ZERO
            else:
                places += 1
            at, digits = at + one, digits + 1
        if at < end and text[at] == _POINT:
            at += one
            while at < end and _ZERO <= text[at] <= _NINE:
                if mantissa < 10**17:
                    mantissa, places = 10 * mantissa + int(text[at]) - _ZERO, places - 1
                at, digits = at + one, digits + 1
        if digits and at + one < end and text[at] | _LOWER_CASE == _E:
            at += one
            sign, exponent, digits = -1 if text[at] == _MINUS else 1, 0, 0
            if text[at] == _MINUS or text[at] == _PLUS:
                at += one
            while at < end and _ZERO <= text[at] <= _NINE:
                exponent = min(10 * exponent + int(text[at]) - _ZERO, 9999)
                at, digits = at + one, digits + 1
            places += sign * exponent
        places = min(max(places, _LEAST_POWER), _MOST_POWER)
        value = min(mantissa * powers[places - _LEAST_POWER], _LARGEST)
        if not digits and at < end and text[at] | _LOWER_CASE in (_N, _I):
            value, negative, digits = NO_VALUE, False, 1
            while at < end and not _is_gap(text[at]):
                at += one
        if not digits or count == len(values) or (at < end and not _is_gap(text[at])):
            return count, np.int64(start)  # type: ignore[return-value]
        values[count] = -value if negative else value
        count += 1
    return count, len(text)


@kernel
def _is_gap(byte: int) -> bool:
    """Not NUL, which is what a disk leaves in place of data that was never written."""
    return 0 < byte <= _SPACE or byte == _COMMA
