"""The `faceterm` command."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

from terminal import jit
from terminal.cli import (
    calibrate,
    camera,
    doctor,
    door,
    enroll,
    evaluate,
    inspection,
    kiosk,
    log,
    people,
    recognise,
    simulate,
    storage,
    sync,
    train,
)
from terminal.cli.output import BAD_INPUT, complain, tell_of_compiling
from terminal.scan import InputError

app = typer.Typer(
    help="A 3D face terminal: enrol people with a depth camera and recognise them at the door.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (
    kiosk,
    enroll,
    recognise,
    inspection,
    people,
    log,
    storage,
    sync,
    camera,
    door,
    evaluate,
    calibrate,
    train,
    simulate,
    doctor,
):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(f"faceterm {metadata.version('face-terminal')}")
        raise typer.Exit


def main() -> None:
    # Scans are spread over the cores, so a BLAS with threads of its own only gets in the way.
    # It reads these when numpy loads, which is after this line.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # any name, in any locale
    atexit.register(gc.freeze)  # collecting numba's objects at exit takes longer than a match
    logging.lastResort.setFormatter(logging.Formatter("faceterm: %(message)s"))  # type: ignore[union-attr]
    jit.watchers.append(tell_of_compiling())
    try:
        app(prog_name="faceterm")
    except (InputError, OSError) as error:
        complain(error)
        sys.exit(BAD_INPUT)
