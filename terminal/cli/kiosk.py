"""`faceterm kiosk`, `replay`, `demo` and `pin`."""

import sys
from typing import Annotated

import typer

from terminal.cli.hints import DepthScale, Intrinsics, hints_from
from terminal.cli.options import (
    ConfigOption,
    GalleryOption,
    JsonOption,
    LevelOption,
    MethodOption,
    SourceOption,
)
from terminal.cli.output import show
from terminal.cli.recognise import open_recogniser
from terminal.cli.storage import ask_for_pin, open_gallery
from terminal.cli.sync import in_fleet

commands = typer.Typer()

Headless = Annotated[
    bool, typer.Option("--headless", help="No screen: print one line for each visit.")
]


@commands.command()
def demo(
    headless: Headless = False,
    level: LevelOption = None,
    method: MethodOption = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """See the kiosk at work on simulated visitors. Needs no camera, and keeps nothing."""
    from terminal.cli.attend import run_headless, run_on_screen
    from terminal.cli.settings import load_settings
    from terminal.gallery.gallery import Gallery
    from terminal.gallery.recogniser import Recogniser
    from terminal.kiosk.demo import Demo

    settings = load_settings(config, gallery=gallery, level=level, method=method)
    watched = _wants_screen(headless, as_json)
    with Gallery.in_memory("demo") as throwaway:
        recogniser = Recogniser(throwaway, settings.level, settings.method)
        tour = Demo(recogniser, watched=watched, narrate=None if watched else _narrate)
        if watched:
            run_on_screen(tour.runner, tour)
        else:
            run_headless(tour.runner, as_json, lambda: tour.subject)


@commands.command()
def kiosk(
    source: SourceOption = None,
    headless: Headless = False,
    drive_outputs: Annotated[
        bool,
        typer.Option("--drive-outputs", help="Let a recording open the door, for commissioning."),
    ] = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    level: LevelOption = None,
    method: MethodOption = None,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    as_json: JsonOption = False,
) -> None:
    """Run the terminal: guide whoever walks up, decide, and log it."""
    from terminal.capture.source import open_source
    from terminal.cli.outages import Announced
    from terminal.cli.settings import load_settings

    settings = load_settings(config, source=source, gallery=gallery, method=method)
    camera = open_source(settings.source, hints_from(intrinsics, depth_scale))
    watched = _wants_screen(headless, as_json)
    camera = camera if watched else Announced(camera)
    with open_recogniser(settings, level, create=settings.fleet is not None) as recogniser:
        from terminal.cli.attend import run_headless, run_on_screen, runner_for
        from terminal.cli.keypad import typed_lines
        from terminal.cli.service import in_service

        runner = runner_for(recogniser, camera, settings, watched or drive_outputs)
        with in_service(runner, settings, drive_outputs), in_fleet(runner, settings):
            if watched:
                run_on_screen(runner)
            else:
                with typed_lines(runner.enter):
                    run_headless(runner, as_json, lambda: camera.name)


@commands.command()
def replay(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Recordings.")],
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    level: LevelOption = None,
    method: MethodOption = None,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    as_json: JsonOption = False,
) -> None:
    """Put recordings through the kiosk's logic, one line a visit. Opens and writes nothing."""
    from terminal.capture.replay import Recording
    from terminal.cli.attend import replayed
    from terminal.cli.settings import load_settings
    from terminal.cli.verdicts import conclude

    settings = load_settings(config, gallery=gallery, method=method)
    hints = hints_from(intrinsics, depth_scale)
    with open_recogniser(settings, level, read_only=True) as recogniser:
        zone = settings.access.time_zone
        visits = (v for path in paths for v in replayed(recogniser, Recording(path, hints), zone))
        raise conclude(visits, as_json)


@commands.command()
def pin(
    remove: Annotated[
        bool, typer.Option("--remove", help="Shut the operator's screens until a PIN is set.")
    ] = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set or reset the operator PIN. It is asked for, or read from a pipe."""
    from terminal.gallery.credentials import vetted_pin
    from terminal.kiosk.pin import OperatorPin

    digits = None if remove else vetted_pin(ask_for_pin())
    # The PIN is how people get added at the screen, so it may be a new gallery's first entry.
    with open_gallery(config, gallery, create=not remove) as opened:
        if digits:
            OperatorPin(opened).set(digits)
        else:
            OperatorPin(opened).remove()
    show(as_json, {"pin": not remove}, f"The operator PIN is {'removed' if remove else 'set'}.")


def _narrate(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _wants_screen(headless: bool, as_json: bool) -> bool:
    return not (headless or as_json) and sys.stdin.isatty() and sys.stdout.isatty()
