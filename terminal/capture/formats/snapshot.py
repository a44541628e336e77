"""RealSense Viewer's snapshots: `NAME_Depth.raw` with `NAME_Depth_metadata.csv`."""

import re
from pathlib import Path

import numpy as np

from terminal.capture.formats.disk import inside, read_bytes, read_text
from terminal.capture.formats.intrinsics import Hints, bare, camera_from, find_intrinsics, to_frame
from terminal.capture.formats.limits import check_pixels, damaged
from terminal.scan import Frame, InputError

_FIELD = re.compile(r'^"?([\w ]+)"?[,;\t]"?([^,;\t\r\n"]+(?:,\d+)?)', re.M)


def read_snapshot(path: Path, hints: Hints) -> Frame:
    data = read_bytes(path)
    name = f"{path.stem}_metadata.csv"
    metadata = inside(path.parent, name)
    found = _read_metadata(path, metadata) if metadata else find_intrinsics(path.parent, hints)
    camera, size = hints.over(found), found.size or hints.size
    if size is None:
        raise InputError(f"{path}: its size is unknown; put RealSense Viewer's {name} beside it")
    columns, rows = size
    check_pixels(path, rows, columns)
    if len(data) != 2 * rows * columns:
        raise damaged(path, f"{len(data):,} bytes are not {columns} x {rows} pixels of depth")
    return to_frame(path, np.frombuffer(data, "<u2").reshape(rows, columns), camera)


def _read_metadata(path: Path, metadata: Path) -> Hints:
    fields = {bare(key): value.strip() for key, value in _FIELD.findall(read_text(metadata))}
    if fields.get("format", "Z16").upper() != "Z16":
        raise InputError(f"{path}: holds {fields['format']}, not depth; use the _Depth.raw file")
    size = {"width": fields.get("resolutionx"), "height": fields.get("resolutiony")}
    return camera_from(metadata, fields | size)
