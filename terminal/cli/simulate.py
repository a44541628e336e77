"""`faceterm simulate`."""

import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from terminal.cli.options import JsonOption
from terminal.cli.output import progress, show
from terminal.scan import InputError

commands = typer.Typer()

MOST_SCANS = 1_000_000  # a terabyte or so of bursts


class SensorName(StrEnum):
    VIVID = "vivid"
    RMA = "rma"
    D415 = "d415"
    D435 = "d435"
    KINECT = "kinect"


class Format(StrEnum):
    PNG = "png"
    ABS = "abs"
    PLY = "ply"


@commands.command()
def simulate(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new or empty folder.")],
    sensor: Annotated[
        SensorName, typer.Option(case_sensitive=False, help="rma always writes sparse .ply.")
    ] = SensorName.VIVID,
    file_format: Annotated[
        Format,
        typer.Option("--format", case_sensitive=False, help="abs and ply hold the first frame."),
    ] = Format.PNG,
    people: Annotated[int, typer.Option(min=1, help="How many people.")] = 50,
    scans: Annotated[int, typer.Option(min=1, help="For each person, or kind of decoy.")] = 5,
    frames: Annotated[
        int | None,
        typer.Option(
            min=1, max=300, help="In a scan.  [default: 6 for d415 and d435, 4 for kinect, else 1]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Each seed gives other people.")] = 1,
    pose: Annotated[
        float, typer.Option(min=0, max=10, help="Multiplies the spread of head angles.")
    ] = 1.0,
    decoys: Annotated[
        bool,
        typer.Option("--decoys", help="No people, but prints, a ball, a head's back and nothing."),
    ] = False,
    model: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A head model (.npz).  [default: procedural heads]"),
    ] = None,
    spread: Annotated[
        float, typer.Option(min=0, max=1, help="Below 1, people resemble each other.")
    ] = 1.0,
    warp: Annotated[
        float, typer.Option(min=0, max=3, help="Bends faces out of the model. Try 1.")
    ] = 0.0,
    family: Annotated[
        int, typer.Option(min=0, help="Picks the ancestor for --spread and the mean for --warp.")
    ] = 0,
    as_json: JsonOption = False,
) -> None:
    """Render a labelled data set of simulated people."""
    from terminal.capture.simulation.suite import Suite, write_suite

    for option, value in {"--pose": pose, "--spread": spread, "--warp": warp}.items():
        if math.isnan(value):
            raise InputError(f"{option} must be a number")
    suite = Suite(
        sensor, file_format, people, scans, frames, seed, pose, decoys, model, spread, warp, family
    )
    if suite.size > MOST_SCANS:
        raise InputError(f"{suite.size:,} scans are too many; ask for at most {MOST_SCANS:,}")
    written = sum(1 for _ in progress(write_suite(suite, out), "Rendering", suite.size))
    show(as_json, {"dataset": str(out), "scans": written}, f"{written} scans in {out}")
