"""Text clouds with a point on each line: `.xyz`."""

import io
import json
import re
from pathlib import Path

import numpy as np

from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import check_counts, damaged
from terminal.capture.formats.surfaces import to_cloud
from terminal.scan import Cloud, InputError

_OPENING = 2**16  # bytes that are searched for the first point
_BINARY = re.compile(r"[\0-\x08\x0e-\x19]")
_NUMBER = r'"?[-+]?(?:[\d.]++(?:e[-+]?\d+)?|nan|inf)"?'
_FIRST_POINT = re.compile(rf"^[ \t]*+{_NUMBER}(?:[ \t,;]++{_NUMBER}){{2}}.*", re.I | re.M)
_DECIMAL_COMMAS = re.compile(r'\d,\d+"?(?:[ \t;]|,")[ \t"]*[-+]?\d|\d[ \t;]+[-+]?\d+,\d')


def read_xyz(path: Path) -> Cloud:
    data = read_bytes(path)
    check_counts(path, data.count(b"\n"))
    text = data.decode(json.detect_encoding(data), "replace").replace("\r", "\n")
    opening = text[:_OPENING]
    first = _FIRST_POINT.search(opening)
    if _BINARY.search(opening) or (not first and "\ufffd" in opening):
        raise InputError(
            f"{path}: a binary .xyz, as in 3D_RMA, whose layout is not published; "
            "convert it to text with x y z on each line"
        )
    if not first:
        raise damaged(path, "no line holds x, y and z")
    comma = "." if _DECIMAL_COMMAS.search(opening, first.start()) and "." not in first[0] else " "
    body = text[first.start() :].replace('","', " ").translate(str.maketrans(',;"', f"{comma}  "))
    try:
        table = np.loadtxt(io.BytesIO(body.encode()), ndmin=2)
    except ValueError as error:
        raise damaged(path, str(error).split(";")[0]) from None
    return to_cloud(path, table[:, _axes(path, opening[: first.start()], table.shape[1])])


def _axes(path: Path, heading: str, width: int) -> list[int]:
    """The first three columns, unless the line above them names others as x, y and z."""
    if width < 3:
        raise damaged(path, "its lines hold fewer than three numbers")
    line = heading.strip().rpartition("\n")[2].lower()
    names = re.findall(r"\w+", re.sub(r"[(\[]\w*[)\]]", "", line))
    if len(names) == width and set("xyz") <= set(names):
        return [names.index(axis) for axis in "xyz"]
    return [0, 1, 2]
