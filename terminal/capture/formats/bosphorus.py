"""Range images of the Bosphorus database: `.bnt`."""

import struct
from pathlib import Path

import numpy as np

from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import check_pixels, damaged
from terminal.capture.formats.surfaces import measured
from terminal.scan import Cloud

_HEADER = struct.Struct("<HHdH")
_PLANES = 5  # X, Y and Z, then the texture's U and V


def read_bnt(path: Path) -> Cloud:
    data = read_bytes(path)
    if len(data) < _HEADER.size:
        raise damaged(path, "its header is incomplete")
    rows, columns, missing, name_length = _HEADER.unpack_from(data)
    check_pixels(path, rows, columns)
    start = _HEADER.size + name_length + 4
    count = int.from_bytes(data[start - 4 : start], "little")
    if count != _PLANES * rows * columns or len(data) < start + 8 * count:
        raise damaged(path, f"it does not hold the {columns} x {rows} points that it announces")
    planes = np.frombuffer(data, "<f8", count, start).reshape(_PLANES, -1)
    return Cloud(measured(planes[:3, planes[2] != missing].T))
