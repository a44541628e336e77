"""What turns a depth image's numbers into millimetres: a lens and a depth unit."""

import json
from dataclasses import dataclass
from pathlib import Path

from terminal.capture.formats.limits import MAX_SIDE_BYTES, read_file
from terminal.scan import InputError, Lens

DEFAULT_DEPTH_SCALE = 1000.0


@dataclass(frozen=True)
class Hints:
    """What the user says of the camera. It overrides what the files beside a depth image say."""

    lens: Lens | None = None
    depth_scale: float | None = None
    """Depth units a metre."""


def read_intrinsics(path: Path) -> Hints:
    fields = json.loads(read_file(path, MAX_SIDE_BYTES))
    m = fields["intrinsic_matrix"]
    return Hints(Lens(m[0], m[4], m[6], m[7]), fields.get("depth_scale"))


def find_intrinsics(scan: Path, folder: Path, hints: Hints) -> tuple[Lens, float]:
    path = folder / "intrinsic.json"
    found = read_intrinsics(path) if path.exists() else Hints()
    lens = hints.lens or found.lens
    if lens is None:
        raise InputError(f"{scan}: no intrinsic.json beside it; give --intrinsics fx,fy,cx,cy")
    return lens, hints.depth_scale or found.depth_scale or DEFAULT_DEPTH_SCALE
