"""`faceterm enroll`."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from terminal.cli.output import BAD_INPUT, NOT_ACCEPTED, complain, progress, show
from terminal.cli.recognise import open_recogniser
from terminal.gallery.names import tidy
from terminal.gallery.people import Consent, Person
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.capture.replay import Hints
    from terminal.cli.settings import Settings

commands = typer.Typer()

STATUS = {
    "enrolled": 0,
    "already_enrolled": 0,
    "refused": NOT_ACCEPTED,
    "no_face": NOT_ACCEPTED,
    "error": BAD_INPUT,
}


@dataclass(frozen=True)
class Enrolment:
    scan: str
    name: str
    outcome: str
    """One of STATUS."""
    reason: str = ""

    @classmethod
    def done(cls, scan: str, person: Person, new: bool) -> "Enrolment":
        return cls(scan, person.name, "enrolled" if new else "already_enrolled")

    @classmethod
    def failed(cls, scan: str, name: str, problem: Exception) -> "Enrolment":
        from terminal.engine.registration import NoFaceError

        if isinstance(problem, InputError):
            return cls(scan, name, "error", str(problem))
        return cls(
            scan, name, "no_face" if isinstance(problem, NoFaceError) else "refused", str(problem)
        )

    def show(self, as_json: bool) -> None:
        enrolled = not STATUS[self.outcome]
        line = f"{self.scan}: {self.name} {self.outcome.replace('_', ' ')}"
        if not enrolled:
            hint = "; --force overrides that" if self.outcome == "refused" else ""
            line = f"{self.scan}: {self.name} not enrolled"
            if self.outcome == "error":
                complain(self.reason)
            else:
                line += f": {self.reason}{hint}"
        show(as_json, vars(self) | {"enrolled": enrolled}, line)


@commands.command()
def enroll(
    name: Annotated[str | None, typer.Argument(metavar="NAME")] = None,
    scans: Annotated[
        list[str] | None,
        typer.Argument(metavar="SCAN", help="Files or burst folders.  [default: the camera]"),
    ] = None,
    dataset: Annotated[
        Path | None,
        typer.Option("--from", metavar="DATASET", help="Enrol the first scan of each subject."),
    ] = None,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Allow a face that has another name, or a name that has another face."
        ),
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="At the camera, vouch for consent without asking.")
    ] = False,
    source: SourceOption = None,
    level: LevelOption = None,
    method: MethodOption = None,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a person from scans or the camera, or a whole data set.

    Enrolling from files records that you vouch for each person's consent.
    """
    from terminal.cli.settings import load_settings

    settings = load_settings(config, gallery=gallery, source=source, level=level, method=method)
    hints = hints_from(intrinsics, depth_scale)
    if dataset and name is None:
        from terminal.evaluation.dataset import read_dataset, split

        wanted = [(entry.subject, str(entry.path)) for entry in split(read_dataset(dataset))[0]]
        if not wanted:
            raise InputError(f"{dataset}: every scan has the role probe, so none is to be enrolled")
    elif name is not None and not dataset:
        if not scans and _is_a_scan(name):
            raise InputError(f"{name} is a scan: give the person's name first, as in NAME {name}")
        name = tidy(name)
        wanted = [(name, scan) for scan in scans or ()]
    else:
        raise InputError("give either NAME [SCAN...] or --from DATASET")
    counts: Counter[str] = Counter()
    enrolments = (
        _from_files(wanted, hints, settings, force)
        if wanted
        else [_from_camera(str(name), settings, force, yes)]
    )
    for enrolment in enrolments:
        enrolment.show(as_json)
        counts[enrolment.outcome] += 1
    if dataset and not as_json:
        totals = (f"{count:,} {outcome.replace('_', ' ')}" for outcome, count in counts.items())
        print(", ".join(totals), file=sys.stderr)
    raise typer.Exit(max(STATUS[outcome] for outcome in counts))


def _is_a_scan(name: str) -> bool:
    """A bare word is a name, even if a folder has it too."""
    return bool({".", "/", os.sep} & set(name)) and os.path.lexists(name)


def _from_files(
    wanted: list[tuple[str, str]], hints: "Hints", settings: "Settings", force: bool
) -> Iterator[Enrolment]:
    """Faces are found on every core but enrolled in order, so the first of two look-alikes wins."""
    from terminal.engine.model import load_model
    from terminal.engine.registration import NoFaceError
    from terminal.evaluation.batch import acquire_template, in_processes
    from terminal.gallery.recogniser import RefusedError

    model = load_model(settings.model)
    faces = in_processes(lambda one: acquire_template(one[1], hints, model), wanted)
    with ExitStack() as stack, closing(faces):
        # A command that finds no face leaves no empty gallery behind.
        opened = cache(lambda: stack.enter_context(open_recogniser(settings, create=True)))
        for (name, scan), face in zip(
            wanted, progress(faces, "Enrolling", len(wanted)), strict=True
        ):
            if isinstance(face, Exception):
                yield Enrolment.failed(scan, name, face)
                continue
            recogniser, consent = opened(), Consent("vouched for by the operator", "operator")
            surface, code = face
            try:
                yield Enrolment.done(
                    scan, *recogniser.enrol(name, surface, consent, force=force, code=code)
                )
            except (NoFaceError, RefusedError) as error:
                yield Enrolment.failed(scan, name, error)
            except InputError as error:
                yield Enrolment.failed(scan, name, InputError(f"{scan}: {error}"))


def _from_camera(name: str, settings: "Settings", force: bool, yes: bool) -> Enrolment:
    from terminal.cli.enroll_camera import enrol_from_camera
    from terminal.engine.registration import NoFaceError
    from terminal.gallery.recogniser import RefusedError

    try:
        return Enrolment.done(
            settings.source, *enrol_from_camera(name, settings, force=force, yes=yes)
        )
    except (NoFaceError, RefusedError) as error:
        return Enrolment.failed(settings.source, name, error)
