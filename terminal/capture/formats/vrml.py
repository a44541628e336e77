"""VRML 1 and 2 meshes, as in BU-3DFE, CASIA and Gavab: `.wrl`."""

import re
from pathlib import Path

import numpy as np

from terminal.capture.formats.disk import read_unzipped
from terminal.capture.formats.limits import check_counts, damaged
from terminal.capture.formats.numbers import read_numbers
from terminal.capture.formats.surfaces import NO_TRIANGLES, to_cloud, to_indices, triangulate
from terminal.scan import Cloud

_COMMENT_OR_STRING = re.compile(rb'#[^\r\n]*|"[^"\n]*"')
_POINTS = re.compile(rb"Coordinate(?<!\wCoordinate)3?\s*+\{\s*+point\s*+\[([^][]*+)\]")
_FACES = re.compile(rb"coordIndex\s*+\[([^][]*+)\]")


def read_wrl(path: Path) -> Cloud:
    text = read_unzipped(path)
    if b"#VRML" not in text[:80]:
        raise damaged(path, "it does not begin with #VRML")
    text = _COMMENT_OR_STRING.sub(b" ", text)
    if text.count(b"{") != text.count(b"}") or text.count(b"[") != text.count(b"]"):
        raise damaged(path, "a bracket is left open")

    point_lists, face_lists = list(_POINTS.finditer(text)), list(_FACES.finditer(text))
    parts = [read_numbers(path, found[1], len(found[1])) for found in point_lists]
    if not parts or any(len(part) % 3 for part in parts):
        raise damaged(path, "it has no whole list of Coordinate points")
    firsts = np.cumsum([0] + [len(part) // 3 for part in parts])
    check_counts(path, firsts[-1])

    # A shape has a list of each kind, in either order. Several may share the points before them.
    owners = np.arange(len(parts))
    if len(face_lists) != len(parts):
        starts = [found.start() for found in point_lists]
        owners = np.searchsorted(starts, [found.start() for found in face_lists]).clip(1) - 1
    triangles = [NO_TRIANGLES]
    for found, owner in zip(face_lists, owners, strict=True):
        corners = to_indices(path, read_numbers(path, found[1], len(found[1])))
        triangles.append(triangulate(path, corners) + firsts[owner])
    return to_cloud(path, np.concatenate(parts).reshape(-1, 3), np.concatenate(triangles))
