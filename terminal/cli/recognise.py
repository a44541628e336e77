"""`faceterm identify` and `verify`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Annotated

import typer

from terminal.cli.hints import DepthScale, Intrinsics, hints_from
from terminal.cli.options import ConfigOption, GalleryOption, JsonOption, LevelOption, MethodOption
from terminal.cli.output import progress
from terminal.cli.verdicts import Verdict, conclude
from terminal.engine.choices import Level
from terminal.engine.decision import Decision
from terminal.gallery.gallery import Gallery
from terminal.gallery.level import level_in_force
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.capture.replay import Hints
    from terminal.cli.settings import Settings
    from terminal.engine.registration import Face
    from terminal.engine.surface import Surface
    from terminal.gallery.recogniser import Recogniser, Result

commands = typer.Typer()

Scans = Annotated[list[str], typer.Argument(metavar="SCAN", help="Files or burst folders.")]
Judge = Callable[["Surface"], "Result"]
Found = tuple[str, "Face | Exception", float]  # a scan, what it holds, and the seconds that took


@commands.command()
def identify(
    scans: Scans,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="List the K closest people too.")
    ] = None,
    level: LevelOption = None,
    method: MethodOption = None,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say who is in each scan (1:N)."""
    from terminal.cli.settings import load_settings

    settings = load_settings(config, gallery=gallery, method=method)
    hints = hints_from(intrinsics, depth_scale)
    with open_recogniser(settings, level, read_only=True) as recogniser:
        judge = partial(recogniser.identify, top=top or 1)
        _judge(
            scans, hints, _unless_out_of_touch(judge, recogniser.gallery, settings), top, as_json
        )


@commands.command()
def verify(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    scans: Scans,
    level: LevelOption = None,
    method: MethodOption = None,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say whether each scan is of this person (1:1)."""
    from terminal.cli.settings import load_settings

    settings = load_settings(config, gallery=gallery, method=method)
    hints = hints_from(intrinsics, depth_scale)
    with open_recogniser(settings, level, read_only=True) as recogniser:
        recogniser.gallery.people.named(name)
        judge = partial(recogniser.verify, name)
        _judge(
            scans, hints, _unless_out_of_touch(judge, recogniser.gallery, settings), None, as_json
        )


@contextmanager
def open_recogniser(
    settings: "Settings",
    level: Level | None = None,
    *,
    create: bool = False,
    read_only: bool = False,
) -> Iterator["Recogniser"]:
    """On the gallery, method and model that the settings name. `level` overrides any other."""
    with Gallery.open(
        settings.gallery, create, settings.key_file, read_only=read_only, terminal=settings.name
    ) as gallery:
        from terminal.gallery.recogniser import Recogniser

        yield Recogniser(
            gallery,
            level or level_in_force(gallery, settings.level),
            settings.method,
            settings.model,
            now=lambda: settings.access.local(datetime.now()),
            progress=lambda stale: progress(stale, "Updating for a new model", len(stale)),
        )


def _unless_out_of_touch(judge: Judge, gallery: Gallery, settings: "Settings") -> Judge:
    """A script may open a door on the answer, so a fleet's limit holds as at the kiosk."""

    def barring(face: "Surface") -> "Result":
        result, site = judge(face), settings.fleet
        if not (result.person and site and (bar := gallery.standing.bar(site.offline_days))):
            return result
        return result.refused(bar)

    return barring


def _judge(scans: list[str], hints: "Hints", judge: Judge, top: int | None, as_json: bool) -> None:
    from terminal.engine.registration import Face
    from terminal.evaluation.batch import acquire, in_order, in_processes

    def find(scan: str) -> Found:
        started = perf_counter()
        return scan, acquire(scan, hints), perf_counter() - started

    def verdict_on(found: Found) -> Verdict:
        scan, face, seconds = found
        started, listed = perf_counter() - seconds, []
        if isinstance(face, Face):
            result = judge(face.surface)
            verdict = Verdict.of(scan, result, 0)
            listed = [(candidate.person.name, candidate.score) for candidate in result.candidates]
        else:
            decision = Decision.ERROR if isinstance(face, InputError) else Decision.NO_FACE
            verdict = Verdict(scan, decision, str(face), 0)
        ms = 1000 * (perf_counter() - started)
        return replace(verdict, ms=ms, candidates=tuple(listed) if top else None)

    # An open gallery does not survive a fork, so this process does the matching.
    faces = in_processes(find, scans)
    with closing(faces), closing(in_order(verdict_on, faces)) as verdicts:
        raise conclude(progress(verdicts, "Matching", len(scans)), as_json)
