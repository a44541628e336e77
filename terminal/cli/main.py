"""The `faceterm` command."""

import sys

import typer

from terminal.cli import camera, doctor, people, recognise, simulate
from terminal.cli.output import BAD_INPUT, complain
from terminal.scan import InputError

app = typer.Typer(
    help="A 3D face terminal: enrol people with a depth camera and recognise them at the door.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (recognise, people, camera, simulate, doctor):
    app.add_typer(module.commands)


def main() -> None:
    try:
        app(prog_name="faceterm")
    except (InputError, OSError) as error:
        complain(error)
        sys.exit(BAD_INPUT)
