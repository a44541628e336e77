"""A rendering as the file that its kind of sensor would save. Each writer returns the path."""

import gzip
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from terminal.capture.simulation.raster import TO_CAMERA
from terminal.capture.simulation.scans import Rendering


def write_png(stem: Path, rendering: Rendering) -> Path:
    """One 16-bit PNG, or a burst folder of them, with intrinsic.json as Open3D records it."""
    frames, scale = rendering.frames, rendering.sensor.units_per_metre
    if len(frames) == 1:
        scan, folder, paths = stem.with_suffix(".png"), stem.parent, [stem.with_suffix(".png")]
    else:
        scan, folder, paths = stem, stem, [stem / f"depth/{i:05}.png" for i in range(len(frames))]
        (stem / "depth").mkdir(parents=True)
    for path, frame in zip(paths, frames, strict=True):
        pixels = np.round(frame.depth * scale / 1000).astype(np.uint16)
        Image.fromarray(pixels).save(path, compress_level=1)
    (height, width), lens = frames[0].depth.shape, frames[0].lens
    matrix = [lens.fx, 0, 0, 0, lens.fy, 0, lens.cx, lens.cy, 1]
    camera = {"width": width, "height": height, "depth_scale": scale, "intrinsic_matrix": matrix}
    (folder / "intrinsic.json").write_text(json.dumps(camera))
    return scan


def write_abs(stem: Path, rendering: Rendering) -> Path:
    """The FRGC layout: flags, then X, Y and Z, with y up and the scene at negative z."""
    height, width = rendering.frames[0].depth.shape
    points = rendering.grid().reshape(-1, 3)
    valid = points[:, 2] > 0
    planes = np.where(valid[:, None], points @ TO_CAMERA, -999999.0).T
    lines = [f"{height} rows", f"{width} columns", "pixels (flag X Y Z):"]
    lines.append(" ".join(map(str, valid.astype(int).tolist())))
    lines += [" ".join(map("{:.6f}".format, plane.tolist())) for plane in planes]
    path = stem.with_suffix(".abs.gz")
    path.write_bytes(gzip.compress("\r\n".join([*lines, ""]).encode(), 1, mtime=0))
    return path


def write_ply(stem: Path, rendering: Rendering) -> Path:
    """An unordered binary cloud in metres, with y up and the scene at negative z."""
    points = (rendering.points() @ TO_CAMERA / 1000).astype("<f4")
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz") + "end_header\n"
    path = stem.with_suffix(".ply")
    path.write_bytes(header.encode() + points.tobytes())
    return path


WRITERS: dict[str, Callable[[Path, Rendering], Path]] = {
    "png": write_png,
    "abs": write_abs,
    "ply": write_ply,
}
