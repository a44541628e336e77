"""What turns a depth image's numbers into millimetres: a lens and a depth unit."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terminal.capture.formats.disk import inside, read_text
from terminal.scan import Frame, InputError, Lens

MILLIMETRES = 1000.0  # the depth scale where none is stated, as in Open3D
_SCALES = 100, 100_000  # units a metre: from centimetres to hundredths of a millimetre
_FOCAL_LENGTHS = 20, 100_000  # pixels; below these, the value is in mm or a share of the width
_NAMES = "intrinsic.json", "intrinsics.json", "camera_intrinsic.json"


@dataclass(frozen=True)
class Hints:
    """What is said of a camera. The user's word overrides the files beside a depth image."""

    lens: Lens | None = None
    depth_scale: float | None = None
    """Depth units a metre."""
    size: tuple[int, int] | None = None
    """The width and height of the images that the lens holds for, if known."""

    def over(self, found: "Hints") -> "Hints":
        optics = self if self.lens else found
        return Hints(optics.lens, self.depth_scale or found.depth_scale, optics.size)


def to_frame(path: Path, pixels: NDArray[np.uint16], camera: Hints, time: float = 0.0) -> Frame:
    if camera.lens is None:
        raise InputError(
            f"{path}: a depth image needs its camera's intrinsics; "
            "put intrinsic.json beside it, or give --intrinsics fx,fy,cx,cy"
        )
    rows, columns = pixels.shape
    width, height = camera.size or (columns, rows)
    if (width, height) != (columns, rows):
        raise InputError(
            f"{path}: {columns} x {rows} pixels, but its intrinsics are for {width} x {height}; "
            "give those of this resolution"
        )
    unit = MILLIMETRES / (camera.depth_scale or MILLIMETRES)
    return Frame(np.multiply(pixels, unit, dtype=np.float32), camera.lens, time)


def find_intrinsics(folder: Path, hints: Hints) -> Hints:
    """The hints, completed from the folder's intrinsic.json if it has one."""
    path = None if hints.lens and hints.depth_scale else inside(folder, *_NAMES)
    return hints.over(read_intrinsics(path)) if path else hints


def read_intrinsics(path: Path) -> Hints:
    """Open3D's intrinsic.json, or one that gives fx, fy, cx and cy by name."""
    try:
        fields = json.loads(read_text(path), object_pairs_hook=lambda pairs: _fields(path, pairs))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error}); mend it or save it again") from None
    return camera_from(path, fields if isinstance(fields, dict) else {})


def camera_from(path: Path, fields: dict[str, Any]) -> Hints:
    """From a file's fields, whose keys have been through `bare`."""
    fields = {"cx": fields.get("ppx"), "cy": fields.get("ppy")} | fields
    if "intrinsicmatrix" in fields:
        lens = _from_matrix(path, fields["intrinsicmatrix"])
    elif "fx" in fields:
        lens = to_lens(path, [fields.get(key) for key in ("fx", "fy", "cx", "cy")])
    else:
        raise InputError(f"{path}: has no intrinsic_matrix, and no fx, fy, cx and cy; add either")
    scale, size = None, None
    if "depthscale" in fields:
        scale = to_depth_scale(path, fields["depthscale"])
    if "width" in fields and "height" in fields:
        width, height = (round(_number(path, key, fields[key])) for key in ("width", "height"))
        size = width, height
    return Hints(lens, scale, size)


def bare(key: str) -> str:
    """So that depth_scale, depthScale and "Depth scale" are one key."""
    return re.sub(r"[\W_]", "", key.casefold())


def to_lens(source: object, values: Iterable[object]) -> Lens:
    names = "fx", "fy", "cx", "cy"
    lens = Lens(*(_number(source, *pair) for pair in zip(names, values, strict=True)))
    least, most = _FOCAL_LENGTHS
    if min(lens.fx, lens.fy) < least or max(lens.fx, lens.fy, abs(lens.cx), abs(lens.cy)) > most:
        raise InputError(
            f"{source}: no camera has fx {lens.fx:g}, fy {lens.fy:g}, cx {lens.cx:g} and "
            f"cy {lens.cy:g}; give them in pixels"
        )
    return lens


def to_depth_scale(source: object, value: object) -> float:
    """Open3D states units a metre and RealSense metres a unit. Their ranges do not overlap."""
    stated = _number(source, "the depth scale", value)
    scale = 1 / stated if 0 < stated < 1 else stated
    if not _SCALES[0] <= round(min(scale, 1e9)) <= _SCALES[1]:
        raise InputError(
            f"{source}: a depth scale of {stated:g} fits no camera; "
            "give depth units a metre, such as 1000 for millimetres"
        )
    return scale


def _from_matrix(path: Path, matrix: object) -> Lens:
    """The zeros tell column-major from row-major, flat or nested."""
    rows = matrix if isinstance(matrix, list) else []
    cells = [cell for row in rows for cell in (row if isinstance(row, list) else [row])]
    m = [_number(path, "intrinsic_matrix", cell) for cell in cells]
    if len(m) != 9 or m[8] != 1 or (any(m[6:8]) and any(m[2:6:3])):
        raise InputError(f"{path}: intrinsic_matrix should be [fx, 0, 0, 0, fy, 0, cx, cy, 1]")
    return to_lens(path, (m[0], m[4], m[6] or m[2], m[7] or m[5]))


def _fields(path: Path, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if bare(key) in fields and fields[bare(key)] != value:
            raise InputError(f"{path}: gives {key} two values; keep one")
        fields[bare(key)] = value
    return {key: value for key, value in fields.items() if value is not None}


def _number(source: object, name: str, value: object) -> float:
    try:
        if math.isfinite(number := float(str(value))):
            return number
    except ValueError:
        pass
    found = "lacks a value" if value is None else f"is {str(value)[:40]!r}"
    raise InputError(f"{source}: {name} {found}; give a plain number, such as 383.5")
