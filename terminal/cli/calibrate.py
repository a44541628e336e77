"""`faceterm calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from terminal.cli.evaluate import status_of, trial_on
from terminal.cli.hints import DepthScale, Intrinsics, hints_from
from terminal.cli.options import ConfigOption, GalleryOption, JsonOption, LevelOption, MethodOption
from terminal.cli.output import show
from terminal.cli.recognise import open_recogniser
from terminal.engine.choices import Level
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.evaluation.trial import Trial
    from terminal.gallery.recogniser import Recogniser

commands = typer.Typer()


@commands.command()
def calibrate(
    dataset: Annotated[
        Path | None,
        typer.Argument(metavar="DATASET", help="Labelled scans from this site's own camera."),
    ] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Go back to the default thresholds.")
    ] = False,
    level: LevelOption = None,
    method: MethodOption = None,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit the gallery's thresholds to this site's people and camera."""
    from terminal.cli.settings import load_settings

    if reset == (dataset is not None):
        raise InputError("give either DATASET or --reset")
    settings = load_settings(config, gallery=gallery, level=level, method=method)
    hints = hints_from(intrinsics, depth_scale)
    with open_recogniser(settings, settings.level) as recogniser:
        if dataset is None:
            with recogniser.gallery.transaction():
                recogniser.gallery.state.delete(recogniser.calibration_key)
                recogniser.gallery.events.record("calibrate", reason=f"{settings.method}: reset")
            show(as_json, {"shift": 0}, f"The thresholds of {settings.method} are the defaults.")
            return
        trial = trial_on(dataset, settings, hints)
        _apply(trial, recogniser, dataset, as_json)
    raise typer.Exit(status_of(trial))


def _apply(trial: "Trial", recogniser: "Recogniser", dataset: Path, as_json: bool) -> None:
    from terminal.evaluation.calibration import Strangers, fit_shift, people_to_loosen
    from terminal.evaluation.rates import share
    from terminal.evaluation.summary import accepted

    strangers, level, gallery = Strangers.of(trial), trial.level, recogniser.gallery
    if not len(strangers.best):
        raise InputError(f"{dataset}: calibrating needs usable scans of two people or more")
    held = gallery.state.get(recogniser.calibration_key, {})
    shifts = {each: fit_shift(strangers, each, held.get(each, 0.0)) for each in Level}
    with gallery.transaction():
        gallery.state.set(recogniser.calibration_key, shifts)
        listed = ", ".join(f"{each} {shift:+.2f}" for each, shift in shifts.items())
        gallery.events.record("calibrate", reason=f"{trial.method}: {listed}")

    before, shift = held.get(level, 0.0), shifts[level]
    passed, people = int(strangers.passing(level, before).sum()), len(set(strangers.people))
    templates = max(gallery.templates.count(), 1)
    right, _ = accepted(trial, recogniser.thresholds(templates))
    members = share(right[trial.members], trial.people[trial.members])
    change = "tightened" if shift > before else "loosened" if shift < before else "unchanged"
    lines = [
        f"At the {level} level, {passed:,} of {len(strangers.best):,} searches by {people:,} "
        "people passed as someone else.",
        f"The thresholds are {change}, at {shift:+.2f} from the default.",
    ]
    if shift > before:
        lines.append(_closest_pair(trial))
    elif shift == before and people < (needed := people_to_loosen(level)):
        lines.append(f"That is too little data to loosen them, which takes {needed:,} people.")
    lines.append(f"Members to expect in at one look, with {templates:,} enrolled: {members}.")
    fields = {
        "level": level,
        "change": change,
        "shift": shift,
        "shifts": shifts,
        "people": people,
        "searches": len(strangers.best),
        "false_accepts": passed,
        "tpir": members.value,
        "tpir_interval": [members.low, members.high],
        "reason": " ".join(lines),
    }
    for line in [""] if as_json else lines:
        show(as_json, fields, line)


def _closest_pair(trial: "Trial") -> str:
    import numpy as np

    scores = np.where(trial.impostors, trial.scores, -np.inf)
    row, column = divmod(int(scores.argmax()), len(trial.enrolled))
    return (
        f"The closest pair is {trial.probes[row].path} and {trial.enrolled[column].path}. "
        "If they show one person, mend the labels, run `calibrate --reset`, and calibrate again."
    )
