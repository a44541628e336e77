"""STL meshes, binary or text."""

from pathlib import Path

from terminal.capture.formats import binary
from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import check_counts, damaged
from terminal.capture.formats.surfaces import to_cloud
from terminal.scan import Cloud

_HEADER, _TRIANGLE = 84, 50  # bytes


def read_stl(path: Path) -> Cloud:
    data = read_bytes(path)
    count = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    if len(data) != _HEADER + _TRIANGLE * count:
        if b"endsolid" not in data[-1024:]:
            raise damaged(path, "its length does not fit its count of triangles")
        count = data.count(b"endfacet")
    check_counts(path, triangles=count)
    return to_cloud(path, *binary.read_mesh(path, data))
