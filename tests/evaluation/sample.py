"""Small inputs for the tests of evaluation and of the commands."""

from pathlib import Path

import numpy as np

from terminal.capture.simulation.files import write_png
from terminal.capture.simulation.procedural import procedural_population
from terminal.capture.simulation.scans import render_decoy, render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.choices import Level, Method
from terminal.evaluation.dataset import Entry
from terminal.evaluation.trial import Trial

MEMBERS = ("ada", "ben", "cem", "dee")


def write_site(folder):
    """Three scans of each member, such as `ada0`, in a manifest; also `stranger0` and `ball`.

    Returns a function from those names to paths.
    """
    population, sensor = procedural_population(), SENSORS["vivid"]

    def write(rendering, name):
        (folder / name).mkdir(parents=True)  # each has its own window, and so its own intrinsics
        write_png(folder / name / "scan", rendering)

    rows = ["path,subject,take"]
    for person, name in enumerate([*MEMBERS, "stranger"]):
        for take in range(3):
            write(
                render_scan(population, sensor, 7, person, take, pose=0.5, expression="neutral"),
                f"{name}{take}",
            )
            rows += [f"{name}{take}/scan.png,{name},{take}"] * (name in MEMBERS)
    write(render_decoy(population, sensor, 7, "ball", 0), "ball")
    (folder / "manifest.csv").write_text("\n".join(rows))
    return lambda name: str(folder / name / "scan.png")


def trial_of(scores, mates, compared=None, columns=None, failed_to_enroll=0):
    """A trial with these scores. A row of -inf is a probe with no face."""
    scores, mates = np.array(scores, np.float32), np.array(mates)
    people = scores.shape[1]
    compared = np.isfinite(scores) if compared is None else np.array(compared, bool)
    others = np.where(mates[:, None] == np.arange(people), -np.inf, scores)
    padded = np.pad(others, ((0, 0), (2, 0)), constant_values=-np.inf)
    return Trial(
        level=Level.STANDARD,
        method=Method.CASCADE,
        variant=None,
        enrolled=[Entry(Path(f"g{column}"), f"s{column}") for column in range(people)],
        templates=np.ones(people, np.intp),
        failed_to_enroll=failed_to_enroll,
        probes=[
            Entry(Path(f"p{row}"), f"s{mate}", None, columns[row] if columns else {})
            for row, mate in enumerate(mates)
        ],
        mates=mates,
        acquired=np.isfinite(scores).any(axis=1),
        scores=scores,
        compared=compared,
        rivals=np.sort(padded, axis=1)[:, :-3:-1].astype(float),
        failures=[],
        ms={},
    )
