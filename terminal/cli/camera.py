"""`faceterm record`."""

import signal
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from terminal.cli.options import ConfigOption, JsonOption, SourceOption
from terminal.cli.output import plain, show
from terminal.scan import InputError

commands = typer.Typer()


@commands.command()
def record(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder.")],
    source: SourceOption = None,
    seconds: Annotated[
        float | None, typer.Option(help="How long to record.  [default: until Ctrl-C]")
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save what the camera sees, to replay later."""
    from terminal.capture.recorder import Recorder
    from terminal.capture.source import open_source, unbroken
    from terminal.cli.settings import load_settings

    if seconds is not None and not seconds > 0:
        raise InputError("--seconds must be more than 0")
    recorder = Recorder(out)
    camera = open_source(load_settings(config, source=source).source)
    if sys.stderr.isatty():
        print(plain(f"Recording {camera.name}. Ctrl-C stops."), file=sys.stderr)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), closing(unbroken(camera, seconds)) as frames:
            recorder.record(frames)
    except InputError as error:
        if recorder.count:
            raise InputError(f"{error}; {out} keeps the first {recorder.count} frames") from None
        raise
    finally:
        signal.signal(signal.SIGTERM, previous)
    if not recorder.count:
        raise InputError(f"{out}: not written, because {camera.name} gave no frame")
    show(
        as_json,
        {"recording": str(out), "frames": recorder.count},
        f"{out}: {recorder.count} frames",
    )
