"""Wavefront `.obj`. Open3D's readers lose quadrilaterals or make triangles of loose edges."""

import codecs
import re
from pathlib import Path

import numpy as np

from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import check_counts, damaged
from terminal.capture.formats.numbers import read_numbers
from terminal.capture.formats.surfaces import Indices, to_cloud, to_indices, triangulate
from terminal.scan import Cloud

_VERTEX = re.compile(rb"\n[ \t]*+v((?:[ \t]++[^\s#]++){1,3})")  # a colour may follow
_FACE = re.compile(rb"\n[ \t]*+f[ \t]([^\n#]*)")
_TEXTURE_AND_NORMAL = re.compile(rb"/\S*")


def read_obj(path: Path) -> Cloud:
    text = b"\n" + read_bytes(path).removeprefix(codecs.BOM_UTF8)
    check_counts(path, text.count(b"\nv "), text.count(b"\nf "))
    text = re.sub(rb"\\\r?\n", b" ", text)
    vertices = _VERTEX.findall(text)
    values = read_numbers(path, b"".join(vertices), 3 * len(vertices))
    if len(values) < 3 * len(vertices):
        raise damaged(path, "a vertex lacks a coordinate")
    triangles = triangulate(path, _corners(path, text))
    # The format states no counts, so these two signs together are all that a cut leaves.
    if not text.endswith(b"\n") and len(np.unique(triangles)) < len(vertices):
        raise damaged(path, "its last line has no line break")
    return to_cloud(path, values.reshape(-1, 3), triangles)


def _corners(path: Path, text: bytes) -> Indices:
    """Counted from 0, with -1 after each face."""
    faces = _TEXTURE_AND_NORMAL.sub(b"", b" 0 ".join(_FACE.findall(text)))
    corners = to_indices(path, read_numbers(path, faces, len(faces)))
    if (corners < 0).any():  # These count back from the last vertex before their face.
        vertices, lines = ([m.start() for m in kind.finditer(text)] for kind in (_VERTEX, _FACE))
        before = np.searchsorted(vertices, lines).take(np.cumsum(corners == 0), mode="clip")
        corners = np.where(corners < 0, corners + before + 1, corners).astype(np.int32)
    return corners - 1
