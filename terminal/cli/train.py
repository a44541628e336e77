"""`faceterm train`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from terminal.cli.hints import DepthScale, Intrinsics, hints_from
from terminal.cli.options import ConfigOption, GalleryOption, JsonOption
from terminal.cli.output import BAD_INPUT, complain, progress, show
from terminal.cli.storage import YesOption, confirm
from terminal.gallery.files import draft_of, publish
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.capture.replay import Hints
    from terminal.engine.patches import Patches

commands = typer.Typer()


@commands.command()
def train(
    datasets: Annotated[
        list[Path],
        typer.Argument(metavar="DATASET", help="Labelled scans. No two sets share a person."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the model (.npz).")],
    yes: YesOption = False,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit the shape model to labelled scans. No gallery is opened."""
    from terminal.cli.settings import load_settings
    from terminal.evaluation.dataset import read_dataset
    from terminal.evaluation.training import refit

    load_settings(config, gallery=gallery)
    hints = hints_from(intrinsics, depth_scale)
    subjects: dict[Path, str] = {}
    for number, dataset in enumerate(datasets):
        for entry in read_dataset(dataset):  # a scan given twice must not become two people
            subjects.setdefault(entry.path.resolve(), f"{number} {entry.subject}")
    _check_out(out, yes)
    with draft_of(out) as draft:
        faces, failures = _register(list(subjects), hints)
        whose = [subjects[scan] for scan in faces]
        people, names = len(set(whose)), ", ".join(path.resolve().name for path in datasets)
        credit = f"Fitted on {len(faces):,} scans of {people:,} people from {names}."
        try:
            model = refit(list(faces.values()), whose, credit, _each)
        except InputError as error:
            raise InputError(f"cannot train on {', '.join(map(str, datasets))}: {error}") from None
        with draft.open("wb") as file:
            model.save(file)
        publish(draft, out)
    listed = [{"scan": str(scan), "reason": str(problem)} for scan, problem in failures.items()]
    fields = {"model": str(out), "people": people, "scans": len(faces), "failures": listed}
    show(as_json, fields, f"{credit} To use it, set `model` in the settings to {out}.")
    unreadable = any(isinstance(problem, InputError) for problem in failures.values())
    raise typer.Exit(BAD_INPUT if unreadable else 0)


def _check_out(out: Path, yes: bool) -> None:
    """Even with --yes, a slip must not cost a gallery or a scan."""
    from zipfile import is_zipfile

    if out.is_file() and out.stat().st_size:
        if not is_zipfile(out):
            raise InputError(
                f"--out {out}: that is not a model, and would be lost; give a new name"
            )
        confirm(yes, f"replace {out}")


def _register(
    scans: list[Path], hints: "Hints"
) -> tuple[dict[Path, "Patches"], dict[Path, Exception]]:
    from terminal.engine.patches import Patches
    from terminal.evaluation.batch import acquire, in_processes

    def patches_of(scan: Path) -> Patches | Exception:
        face = acquire(scan, hints)
        return face if isinstance(face, Exception) else Patches.of(face.surface)

    faces, failures = {}, {}
    with closing(in_processes(patches_of, scans)) as found:
        for scan, face in zip(scans, progress(found, "Finding faces", len(scans)), strict=True):
            if isinstance(face, Exception):
                complain(face if isinstance(face, InputError) else f"{scan}: left out: {face}")
                failures[scan] = face
            else:
                faces[scan] = face
    return faces, failures


def _each(work: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    from terminal.evaluation.batch import in_processes

    return progress(in_processes(work, items), "Fitting", len(items))
