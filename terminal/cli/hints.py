"""Options for depth images that come without their camera's intrinsics."""

from pathlib import Path
from typing import Annotated

import typer

from terminal.capture.formats.intrinsics import Hints, read_intrinsics
from terminal.scan import Lens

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


def hints_from(intrinsics: str | None, depth_scale: float | None) -> Hints:
    if intrinsics is None:
        return Hints(depth_scale=depth_scale)
    if Path(intrinsics).is_file():
        found = read_intrinsics(Path(intrinsics))
        return Hints(found.lens, depth_scale or found.depth_scale)
    return Hints(Lens(*map(float, intrinsics.split(","))), depth_scale)
