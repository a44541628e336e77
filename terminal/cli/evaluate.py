"""`faceterm evaluate`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from terminal.cli.hints import DepthScale, Intrinsics, hints_from
from terminal.cli.options import ConfigOption, GalleryOption, JsonOption, LevelOption, MethodOption
from terminal.cli.output import BAD_INPUT, complain, plain, progress, show
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.capture.replay import Hints
    from terminal.cli.settings import Settings
    from terminal.evaluation.summary import Summary
    from terminal.evaluation.trial import Trial

commands = typer.Typer()

Dataset = Annotated[
    Path, typer.Argument(metavar="DATASET", help="A folder of labelled scans, or its manifest.")
]


@commands.command()
def evaluate(
    dataset: Dataset,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a report and the raw scores here.")
    ] = None,
    probes: Annotated[
        Path | None,
        typer.Option(metavar="DATASET", help="Probe with every scan of this data set instead."),
    ] = None,
    variant: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="One of the parts that a paper compares its method with."
        ),
    ] = None,
    level: LevelOption = None,
    method: MethodOption = None,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure accuracy on a labelled data set.

    It enrols each subject's first scan in a throwaway gallery, and probes with the rest.
    """
    from terminal.cli.settings import load_settings
    from terminal.evaluation.summary import summarise
    from terminal.evaluation.tables import fields

    settings = load_settings(config, gallery=gallery, level=level, method=method)
    hints = hints_from(intrinsics, depth_scale)
    if out:
        _check_folder(out)
    summary = summarise(trial_on(dataset, settings, hints, probes, variant))
    if as_json:
        show(True, fields(summary), "")
    else:
        _print(summary)
    if out:
        from terminal.evaluation.report import write_report

        title = f"{probes} against {dataset}" if probes else str(dataset)
        typer.echo(plain(f"Wrote {write_report(summary, out, title, hints)}"), err=True)
    raise typer.Exit(status_of(summary.trial))


def trial_on(
    dataset: Path,
    settings: "Settings",
    hints: "Hints",
    probe_set: Path | None = None,
    variant: str | None = None,
) -> "Trial":
    """With progress, and a line on stderr for each file that could not be used."""
    from terminal.evaluation.dataset import read_dataset, split
    from terminal.evaluation.trial import run_trial

    gallery, probes = split(read_dataset(dataset))
    if probe_set:
        probes = read_dataset(probe_set)
    choices = settings.level, settings.method, settings.model
    try:
        trial = run_trial(
            gallery, probes, *choices, variant=variant, hints=hints, progress=progress
        )
    except InputError as error:
        raise InputError(f"cannot evaluate {dataset}: {error}") from None
    for failure in trial.failures:
        if failure.bad_input:
            complain(failure.reason)
    return trial


def status_of(trial: "Trial") -> int:
    return BAD_INPUT if any(failure.bad_input for failure in trial.failures) else 0


def _check_folder(out: Path) -> None:
    """Before the long work, and not after it."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"--out {out}: {nearest} is not a folder that you can write in")


def _print(summary: "Summary") -> None:
    from terminal.evaluation.tables import GROUP_HEADINGS, group_rows, headlines

    rows: list[tuple[str, ...]] = []
    for heading, groups in group_rows(summary).items():
        rows += [(heading, *GROUP_HEADINGS), *groups, ("",) * len(groups[0])]
    _print_columns(rows)
    _print_columns(list(headlines(summary).items()))  # last, where they stay on the screen


def _print_columns(rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        show(False, {}, "  ".join(map(str.ljust, row, widths)).rstrip())
