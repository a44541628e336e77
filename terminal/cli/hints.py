"""Options for depth images that come without their camera's intrinsics."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from terminal.capture.formats.intrinsics import Hints

Intrinsics = Annotated[
    str | None,
    typer.Option(
        "--intrinsics",
        metavar="FX,FY,CX,CY|FILE",
        help="The camera's intrinsics in pixels, or a JSON file of them, for depth images.",
    ),
]
DepthScale = Annotated[
    float | None,
    typer.Option(
        "--depth-scale",
        metavar="UNITS",
        help="Depth units a metre, for depth images: 1000 means millimetres.",
    ),
]


def hints_from(intrinsics: str | None, depth_scale: float | None) -> "Hints":
    from terminal.capture.formats.intrinsics import Hints, read_intrinsics, to_depth_scale, to_lens
    from terminal.scan import InputError

    scale = None if depth_scale is None else to_depth_scale("--depth-scale", depth_scale)
    if intrinsics is None:
        return Hints(depth_scale=scale)
    if intrinsics.lower().endswith(".json") or Path(intrinsics).is_file():
        return Hints(depth_scale=scale).over(read_intrinsics(Path(intrinsics)))
    values = re.findall(r"[^\s,;()\[\]]+", intrinsics)
    if len(values) != 4:
        raise InputError(
            f"--intrinsics: {intrinsics!r} is no file, nor fx,fy,cx,cy such as 385,385,320,240"
        )
    return Hints(to_lens("--intrinsics", values), scale)
