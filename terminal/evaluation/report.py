"""The folder that `evaluate --out` writes. It shows faces, so only its owner can read it."""

import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import TextIO

import numpy as np
from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from terminal.capture.replay import NO_HINTS, Hints
from terminal.evaluation import scores, tables
from terminal.evaluation.batch import acquire, in_order
from terminal.evaluation.dataset import Entry
from terminal.evaluation.plots import plots
from terminal.evaluation.portrait import draw_shaded
from terminal.evaluation.summary import Summary
from terminal.evaluation.trial import Trial
from terminal.gallery.files import draft_of, publish
from terminal.scan import Floats

WORST = 6  # pairs of each kind
MOST_FAILURES = 200  # in the page; summary.json lists them all


@dataclass(frozen=True)
class Pair:
    probe: Entry
    enrolled: Entry
    score: float | None
    """None if it was off the shortlist."""


def write_report(summary: Summary, folder: Path, title: str, hints: Hints = NO_HINTS) -> Path:
    """Returns the page. The scans of the worst pairs are read again, to draw them."""
    writers: dict[str, Callable[[TextIO], object]] = {
        "summary.json": lambda file: json.dump(tables.fields(summary), file, indent=1),
        "scores.csv": lambda file: scores.write_csv(summary.trial, file),
        "scores.txt": lambda file: scores.write_bob(summary.pairs, file),
        "report.html": lambda file: file.write(_page(summary, title, hints)),
    }
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for name, write in writers.items():
        with draft_of(folder / name) as draft:
            with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                write(file)
            publish(draft, folder / name)
    return folder / "report.html"


def worst_pairs(trial: Trial) -> dict[str, list[Pair]]:
    """Each probe comes once in a list, so that one bad scan does not fill it."""
    if not trial.enrolled:
        return {}
    impostor = np.where(trial.impostors & trial.compared, trial.scores, -np.inf)

    def pairs(badness: Floats, columns: list[int]) -> list[Pair]:
        rows = [row for row in np.argsort(-badness, kind="stable") if np.isfinite(badness[row])]
        return [
            Pair(
                trial.probes[row],
                trial.enrolled[columns[row]],
                float(trial.scores[row, columns[row]])
                if trial.compared[row, columns[row]]
                else None,
            )
            for row in rows[:WORST]
        ]

    return {
        "The same person, scored lowest": pairs(-trial.genuine, trial.mates.tolist()),
        "Different people, scored highest": pairs(impostor.max(1), impostor.argmax(1).tolist()),
    }


def _page(summary: Summary, title: str, hints: Hints) -> str:
    worst = worst_pairs(summary.trial)
    paths = list({e.path for ps in worst.values() for p in ps for e in (p.probe, p.enrolled)})
    portraits = {}
    for path, face in zip(paths, in_order(lambda path: acquire(path, hints), paths), strict=True):
        figure = Figure(figsize=(1.5, 1.74))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        if not isinstance(face, Exception):  # the file may have gone since
            draw_shaded(axes, face.surface)
        portraits[path] = _address(figure)
    source = files(__package__).joinpath("report.html").read_text("utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    return template.render(
        title=title,
        headlines=tables.headlines(summary),
        plots={caption: _address(figure) for caption, figure in plots(summary).items()},
        group_headings=tables.GROUP_HEADINGS,
        groups=tables.group_rows(summary),
        worst=worst,
        portraits=portraits,
        failures=summary.trial.failures,
        most_failures=MOST_FAILURES,
    )


def _address(figure: Figure) -> str:
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=140)
    return f"data:image/png;base64,{b64encode(picture.getvalue()).decode()}"
