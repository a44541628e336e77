"""`faceterm doctor`."""

from dataclasses import asdict

import typer

from terminal.cli.options import ConfigOption, GalleryOption, JsonOption, SourceOption
from terminal.cli.output import show

FAULT_FOUND = 1

commands = typer.Typer()


@commands.command()
def doctor(
    source: SourceOption = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the installation, and say how to mend each fault."""
    from terminal.cli.checks import Status, examine

    faults = False
    for check, finding in examine(config, source=source, gallery=gallery):
        faults |= finding.status is Status.FAULT
        line = f"{finding.status.upper():<6}{check:<10} {finding.detail}"
        show(as_json, {"check": check, **asdict(finding)}, line)
    if faults:
        raise typer.Exit(FAULT_FOUND)
