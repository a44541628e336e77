"""The Point Cloud Library's `.pcd`: text, binary or compressed."""

import re
import struct
from pathlib import Path

from terminal.capture.formats import binary
from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import MAX_BYTES, check_bytes, check_counts, damaged
from terminal.capture.formats.numbers import read_numbers
from terminal.capture.formats.surfaces import to_cloud
from terminal.scan import Cloud

# The format fixes the order of these lines. Only comments may come between them.
_HEADER = re.compile(
    rb"(?:[ \t\r]*(?:#[^\n]{0,900})?\n){0,99}+".join(
        [
            rb"(?:\xef\xbb\xbf)?",
            rb"(?:VERSION [ .\d]+\r?\n)?",
            rb"FIELDS (?P<fields>[ -~]{1,900})\r?\n",
            rb"SIZE (?P<sizes>(?:[1248]\b *){1,300})\r?\n",
            rb"TYPE (?P<types>(?:[FIU]\b *){1,300})\r?\n",
            rb"(?:COUNT (?P<counts>(?:[1-9]\d{0,3}\b *){1,300})\r?\n)?",
            rb"WIDTH +(?P<width>\d{1,15}) *\r?\n",
            rb"HEIGHT +(?P<height>\d{1,15}) *\r?\n",
            rb"(?:VIEWPOINT [-+ .e\d]{1,900}\r?\n)?",
            rb"POINTS +(?P<points>\d{1,15}) *\r?\n",
            rb"DATA +(?P<data>ascii|binary|binary_compressed) *\r?\n",
        ]
    )
)
_SIZES = struct.Struct("<II")  # compressed, then not


def read_pcd(path: Path) -> Cloud:
    data = read_bytes(path)
    header = _HEADER.match(data)
    if not header:
        raise damaged(path, "its header is not that of a PCD file")
    fields, sizes, points = header["fields"].split(), header["sizes"].split(), int(header["points"])
    counts = [int(count) for count in (header["counts"] or b"1 " * len(fields)).split()]
    check_counts(path, points)
    if (
        not len(fields) == len(sizes) == len(counts) == len(header["types"].split())
        or any(fields.count(axis) != 1 for axis in (b"x", b"y", b"z"))
        or points != int(header["width"]) * int(header["height"])
    ):
        raise damaged(path, "its header contradicts itself, or lacks x, y or z")
    body = memoryview(data)[header.end() :]
    cut_off = damaged(path, f"it does not hold the {points:,} points that it announces")

    if header["data"] == b"ascii":
        values = read_numbers(path, body, points * sum(counts))
        if len(values) < points * sum(counts):
            raise cut_off
        columns = [sum(counts[: fields.index(axis)]) for axis in (b"x", b"y", b"z")]
        return to_cloud(path, values.reshape(points, sum(counts))[:, columns])

    size = points * sum(int(size) * count for size, count in zip(sizes, counts, strict=True))
    check_bytes(path, size, MAX_BYTES)
    if header["data"] == b"binary_compressed":
        if len(body) < _SIZES.size or _SIZES.unpack_from(body)[1] != size:
            raise cut_off
        size = _SIZES.size + _SIZES.unpack_from(body)[0]
    if len(body) < size:
        raise cut_off
    return to_cloud(path, binary.read_points(path, data))
