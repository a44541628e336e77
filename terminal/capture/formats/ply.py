"""PLY clouds and meshes, text or binary.

Not through Open3D, whose reader fills a cut-off file with the last file's points, and writes past
its buffers when x, y and z, or the colours, differ in type.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import check_counts, damaged
from terminal.capture.formats.numbers import read_numbers
from terminal.capture.formats.surfaces import NO_TRIANGLES, Indices, to_cloud, triangulate
from terminal.jit import kernel
from terminal.scan import Cloud, InputError

_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?ply\s+(?:comment[^\n]*\n){0,99}"
    rb"format\s+(ascii|binary_little_endian|binary_big_endian)\s+1\.0"
    rb"(.{0,100000}?)\nend_header[ \r]*\n",
    re.DOTALL,
)
_WHOLE = {"char": "i1", "short": "i2", "int": "i4", "uchar": "u1", "ushort": "u2", "uint": "u4"}
_WHOLE |= {np.dtype(code).name: code for code in _WHOLE.values()}
_TYPES = _WHOLE | {"float": "f4", "float32": "f4", "double": "f8", "float64": "f8"}
_CORNERS = "vertex_indices", "vertex_index"


@dataclass(frozen=True)
class _Element:
    name: str
    count: int
    types: dict[str, np.dtype[Any]] = field(default_factory=dict)
    """Of each property's values."""
    lists: dict[str, int] = field(default_factory=dict)
    """For the properties that are lists, the bytes that state the length."""


def read_ply(path: Path) -> Cloud:
    data = read_bytes(path)
    header = _HEADER.match(data)
    if not header:
        raise damaged(path, "its header is not that of a PLY file")
    layout = header[1].decode()
    elements = _elements(path, header[2].decode("latin-1"), layout)
    vertex = _vertex_element(path, elements)
    body = coordinates = np.frombuffer(data, np.uint8, offset=header.end())
    if layout == "ascii":  # From here on it is binary too, with four bytes for every value.
        values = read_numbers(path, body.data, len(body))
        body, coordinates = (
            values.clip(-1, 2**30).astype("<i4").view(np.uint8),
            values.view(np.uint8),
        )
        body.flags.writeable = False

    at, start, triangles = 0, 0, NO_TRIANGLES
    for element in elements:
        start = at if element is vertex else start
        at, corners = _cross(path, element, body, at, "big" in layout)
        if len(corners):
            triangles = triangulate(path, corners)
    if body[at:].tobytes().strip(b"" if layout == "ascii" else b"\0\r\n "):
        raise damaged(path, "it holds more than its header announces")
    records = np.frombuffer(coordinates, list(vertex.types.items()), vertex.count, start)
    return to_cloud(path, np.column_stack([records[axis] for axis in "xyz"]), triangles)


def _elements(path: Path, lines: str, layout: str) -> list[_Element]:
    def stored(kind: str) -> np.dtype[Any]:
        order = ">" if "big" in layout else "<"
        return np.dtype("f4" if layout == "ascii" else order + _TYPES[kind])

    elements: list[_Element] = []
    for line in lines.split("\n"):
        match line.split():
            case ["element", name, count] if count.isdecimal() and len(count) < 20:
                check_counts(path, **{"points" if name == "vertex" else "triangles": int(count)})
                elements.append(_Element(name, int(count)))
            case ["property", *_, name] if not elements or name in elements[-1].types:
                raise damaged(path, f"its property {name[:40]!r} is misplaced or repeated")
            case ["property", kind, name] if kind in _TYPES:
                elements[-1].types[name] = stored(kind)
            case ["property", "list", length, kind, name] if length in _WHOLE and kind in _TYPES:
                elements[-1].types[name] = stored(kind)
                elements[-1].lists[name] = stored(length).itemsize
            case [] | ["comment" | "obj_info", *_]:
                pass
            case _:
                raise damaged(path, f"its header says {line[:40]!r}")
    return elements


def _vertex_element(path: Path, elements: list[_Element]) -> _Element:
    found = [element for element in elements if element.name == "vertex"]
    if len(found) != 1 or not set("xyz") <= set(found[0].types):
        raise damaged(path, "it has no vertex element with x, y and z")
    if found[0].lists:
        raise InputError(f"{path}: its vertices carry lists; export it with plain x, y and z")
    return found[0]


def _cross(
    path: Path, element: _Element, body: NDArray[np.uint8], at: int, big_endian: bool
) -> tuple[int, Indices]:
    """Where an element ends, having proved that it is all there, and the corners of its faces."""
    names, corners = list(element.types), np.empty(0, np.int32)
    sizes = np.array([(element.lists.get(name, 0), element.types[name].itemsize) for name in names])
    if element.lists:
        wanted = -1
        if element.name == "face" and (found := element.lists.keys() & _CORNERS):
            wanted = names.index(min(found))
            corners = np.empty((len(body) - at) // sizes[wanted, 1] + element.count, np.int32)
        at, count = _walk(body, at, element.count, sizes, wanted, big_endian, corners)
        corners = corners[:count]
    else:
        at += element.count * int(sizes.sum())
    if at > len(body):
        raise damaged(path, f"it lacks some of its {element.count:,} {element.name!r} records")
    return at, corners


@kernel
def _walk(
    body: NDArray[np.uint8],
    at: int,
    records: int,
    sizes: NDArray[np.int64],
    wanted: int,
    big_endian: bool,
    corners: Indices,
) -> tuple[int, int]:
    """Steps over records of varying length. Stops past the body's end if they do not fit in it.

    `sizes` has, for each property, the bytes of its list's length (0 for none) and of a value.
    """
    count = 0
    for _ in range(records):
        for place in range(len(sizes)):
            prefix, size = sizes[place, 0], sizes[place, 1]
            if at + prefix > len(body):
                return len(body) + 1, 0
            length = _integer(body, at, prefix, big_endian) if prefix else 1
            at += prefix
            if at + length * size > len(body):
                return len(body) + 1, 0
            if place == wanted:
                for corner in range(length):
                    index = _integer(body, at + corner * size, size, big_endian)
                    corners[count + corner] = min(index, 2**30)
                corners[count + length] = -1
                count += length + 1
            at += length * size
    return at, count


@kernel
def _integer(body: NDArray[np.uint8], at: int, size: int, big_endian: bool) -> int:
    value = 0
    for byte in range(size):
        value = 256 * value + int(body[at + (byte if big_endian else size - 1 - byte)])
    return value
