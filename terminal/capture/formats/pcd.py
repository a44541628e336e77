"""The Point Cloud Library's `.pcd`: text, binary or compressed.

Only compressed files go to Open3D: it fills a cut-off text file with the last file's points, and
reads doubles as zeros.
"""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from terminal.capture.formats import binary
from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import MAX_BYTES, check_bytes, check_counts, damaged
from terminal.capture.formats.numbers import read_numbers
from terminal.capture.formats.surfaces import to_cloud
from terminal.scan import Cloud, InputError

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
_MAX_HEADER = 2**16  # bytes
_SIZES = struct.Struct("<II")  # compressed, then not
_NORMALS = ["normal_x", "normal_y", "normal_z"]  # Open3D crashes on some without the others


@dataclass(frozen=True)
class _Field:
    name: str
    code: str
    """Of its type, as numpy spells it."""
    offset: int
    """Bytes into a point's record."""


def read_pcd(path: Path) -> Cloud:
    data = read_bytes(path)
    header = _HEADER.match(data[:_MAX_HEADER])
    if not header or int(header["points"]) != int(header["width"]) * int(header["height"]):
        raise damaged(path, "its header is not that of a PCD file")
    points = int(header["points"])
    check_counts(path, points)
    if not points:
        raise InputError(f"{path}: holds no points; export the scan again")
    fields, stride = _fields(path, header)
    axes = [field for axis in "xyz" for field in fields if field.name == axis]
    if [axis.name for axis in axes] != list("xyz") or any(axis.code == "<f1" for axis in axes):
        raise damaged(path, "it does not have x, y and z once each")
    size, body = points * stride, memoryview(data)[header.end() :]
    check_bytes(path, size, MAX_BYTES)
    cut_off = damaged(path, f"it does not hold the {points:,} points that it announces")

    if header["data"] == b"binary_compressed":
        packed = _SIZES.unpack_from(body) if len(body) > _SIZES.size else (0, 0)
        if packed[1] != size or len(body) < _SIZES.size + packed[0]:
            raise cut_off
        normals = sorted(field.name for field in fields if field.name in _NORMALS)
        if any(axis.code != "<f4" for axis in axes) or normals not in ([], _NORMALS):
            raise InputError(f"{path}: its fields cannot be read compressed; save it uncompressed")
        return to_cloud(path, binary.read_points(path, data))
    if header["data"] == b"ascii":
        body = read_numbers(path, body, size // 4).view(np.uint8).data
    if len(body) < size:
        raise cut_off
    columns = [np.ndarray(points, axis.code, body, axis.offset, (stride,)) for axis in axes]
    return to_cloud(path, np.column_stack(columns))


def _fields(path: Path, header: re.Match[bytes]) -> tuple[list[_Field], int]:
    """And the bytes of a record. Text is laid out as the four-byte numbers that it is read into."""
    names, sizes, kinds = (header[key].decode().split() for key in ("fields", "sizes", "types"))
    counts = (header["counts"] or b"1 " * len(names)).split()
    if not len(names) == len(sizes) == len(kinds) == len(counts):
        raise damaged(path, "its header contradicts itself")
    fields, offset = [], 0
    for name, size, kind, count in zip(names, sizes, kinds, counts, strict=True):
        code = "<f4" if header["data"] == b"ascii" else f"<{kind.lower()}{size}"
        fields.append(_Field(name, code, offset))
        offset += int(code[-1]) * int(count)
    return fields, offset
