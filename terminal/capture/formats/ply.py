"""PLY clouds and meshes, text or binary."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from terminal.capture.formats import binary
from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import check_counts, damaged
from terminal.capture.formats.numbers import read_numbers
from terminal.capture.formats.surfaces import NO_TRIANGLES, Indices, to_cloud, triangulate
from terminal.capture.jit import kernel
from terminal.scan import Cloud, InputError

_SIZES = {"char": 1, "short": 2, "int": 4, "int8": 1, "int16": 2, "int32": 4}
_SIZES |= {f"u{name}": size for name, size in _SIZES.items()}
_WHOLE = "|".join(_SIZES)
_SIZES |= {"float": 4, "float32": 4, "double": 8, "float64": 8}
_ANY = "|".join(_SIZES)
# No looser than Open3D's own grammar, so that both find the data at the same byte.
_HEADER = re.compile(
    rf"""ply(?P<end>\r?\n)
    format\ +(?P<format>ascii|binary_little_endian|binary_big_endian)\ +1\.0\ *\r?\n
    (?P<lines>(?:
        (?: (?:comment|obj_info)(?:[ \t][^\n\0]{{0,1000}})?
          | element\ +[!-~]{{1,200}}\ +\d{{1,15}}
          | property\ +(?:list\ +(?:{_WHOLE})\ +)?(?:{_ANY})\ +[!-~]{{1,200}}
        )?[ \t\r]*+\n
    ){{1,1000}}+)
    end_header(?P=end)""".encode(),
    re.VERBOSE,
)
_CORNERS = "vertex_indices", "vertex_index"


@dataclass(frozen=True)
class _Element:
    name: str
    count: int
    names: list[str] = field(default_factory=list)
    sizes: list[tuple[int, int]] = field(default_factory=list)
    """For each property, the bytes of a list's length (0 if it is no list) and of each value."""


def read_ply(path: Path) -> Cloud:
    data = read_bytes(path)
    header = _HEADER.match(data, 3 if data.startswith(b"\xef\xbb\xbfply") else 0)
    if not header:
        raise damaged(path, "its header is not that of a PLY file")
    is_text = header["format"] == b"ascii"
    elements = _elements(path, header["lines"].decode("latin-1"), is_text)
    vertex = _vertex_element(path, elements)
    body = np.frombuffer(data, np.uint8, offset=header.end())
    if is_text:  # Read as if it were binary, with four bytes for every value.
        values = read_numbers(path, body.data, len(body))
        body = np.clip(values, -1, 2**30).astype("<i4").view(np.uint8)
        body.flags.writeable = False

    starts, at, triangles = {}, 0, NO_TRIANGLES
    for element in elements:
        starts[element.name] = at
        at, corners = _cross(path, element, body, at, b"big" in header["format"])
        if len(corners):
            triangles = triangulate(path, corners)

    if not is_text:
        return to_cloud(path, binary.read_points(path, data), triangles)
    if at < len(body):
        raise damaged(path, "it holds more numbers than it announces")
    table = values[starts["vertex"] // 4 :][: vertex.count * len(vertex.names)]
    columns = [vertex.names.index(axis) for axis in "xyz"]
    return to_cloud(path, table.reshape(vertex.count, -1)[:, columns], triangles)


def _elements(path: Path, lines: str, is_text: bool) -> list[_Element]:
    elements: list[_Element] = []
    for line in lines.split("\n"):
        match line.split():
            case ["element", name, count]:
                elements.append(_Element(name, int(count)))
            case ["property", *types, name]:
                if not elements:
                    raise damaged(path, "its header has a property before any element")
                sizes = [4 if is_text else _SIZES[kind] for kind in types if kind != "list"]
                elements[-1].names.append(name)
                elements[-1].sizes.append((sizes[0] if len(sizes) == 2 else 0, sizes[-1]))
    for element in elements:
        kind = "points" if element.name == "vertex" else "triangles"
        check_counts(path, **{kind: element.count})
    return elements


def _vertex_element(path: Path, elements: list[_Element]) -> _Element:
    found = [element for element in elements if element.name == "vertex"]
    if len(found) != 1 or any(found[0].names.count(axis) != 1 for axis in "xyz"):
        raise damaged(path, "it has no vertex element with x, y and z")
    if any(length for length, _ in found[0].sizes):
        raise InputError(f"{path}: its vertices carry lists; export it with plain x, y and z")
    if not found[0].count:
        raise InputError(f"{path}: holds no points; export the scan again")
    return found[0]


def _cross(
    path: Path, element: _Element, body: NDArray[np.uint8], at: int, big_endian: bool
) -> tuple[int, Indices]:
    """Where an element ends, having proved that it is all there, and the corners of its faces."""
    corners = np.empty(0, np.int32)
    if any(length for length, _ in element.sizes):
        lists = [name in _CORNERS and element.name == "face" for name in element.names]
        wanted = lists.index(True) if any(lists) else -1
        if wanted >= 0:
            corners = np.empty(
                (len(body) - at) // element.sizes[wanted][1] + element.count, np.int32
            )
        sizes = np.array(element.sizes, np.int64)
        at, count = _walk(body, at, element.count, sizes, wanted, big_endian, corners)
        corners = corners[:count]
    else:
        at += element.count * sum(size for _, size in element.sizes)
    if at > len(body):
        raise damaged(path, f"it lacks some of its {element.count:,} {element.name} records")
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
    """Steps over records of varying length. Stops past the body's end if they do not fit in it."""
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
