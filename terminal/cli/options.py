"""Options that many commands share. Each defaults to None, so that the settings decide."""

from pathlib import Path
from typing import Annotated

import typer

from terminal.engine.choices import Level, Method

GalleryOption = Annotated[
    Path | None,
    typer.Option("--gallery", metavar="FILE", help="The gallery.  [default: gallery.db]"),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", help="The settings.  [default: faceterm.toml, if present]"
    ),
]
LevelOption = Annotated[
    Level | None,
    typer.Option(
        "--level", case_sensitive=False, help="How sure a match must be.  [default: standard]"
    ),
]
MethodOption = Annotated[
    Method | None,
    typer.Option("--method", case_sensitive=False, help="The matcher.  [default: cascade]"),
]
SourceOption = Annotated[
    str | None,
    typer.Option(
        "--source",
        metavar="SOURCE",
        help="realsense, realsense:SERIAL, simulated, a recording, or an installed scanner."
        "  [default: realsense]",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
