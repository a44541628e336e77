"""A labelled data set on disk: a folder for each subject, and manifest.csv."""

import csv
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from terminal.capture.simulation.decoys import DECOYS
from terminal.capture.simulation.files import WRITERS
from terminal.capture.simulation.population import Population, load_population
from terminal.capture.simulation.procedural import procedural_population
from terminal.capture.simulation.scans import Rendering, render_decoy, render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.scan import InputError
from terminal.workers import start_worker

COLUMNS = ["path", "subject", "expression", "yaw", "pitch", "roll", "nose_x", "nose_y", "nose_z"]
FEW_SCANS = 16  # so few are done before other processes could start


@dataclass(frozen=True)
class Suite:
    """The options of `faceterm simulate`. The same ones give the same files."""

    sensor: str = "vivid"
    format: str = "png"
    people: int = 50
    scans: int = 5
    frames: int | None = None
    seed: int = 1
    pose: float = 1.0
    decoys: bool = False
    model: Path | None = None
    spread: float = 1.0
    warp: float = 0.0
    family: int = 0

    @property
    def size(self) -> int:
        """The number of scans."""
        return (len(DECOYS) if self.decoys else self.people) * self.scans

    def render(self, number: int) -> Rendering:
        subject, scan = divmod(number, self.scans)
        scene = _population(self), SENSORS[self.sensor], self.seed
        frames, pose = self.frames, self.pose
        if self.decoys:
            return render_decoy(*scene, DECOYS[subject], scan, frames=frames, pose=pose, whole=True)
        return render_scan(*scene, subject, scan, frames=frames, pose=pose, whole=True)


def write_suite(suite: Suite, out: Path) -> Iterator[Path]:
    """Gives each scan as it is written. The manifest comes last, so it marks a whole suite.

    It starts processes, so a script that calls it needs `if __name__ == "__main__"`.
    """
    if os.path.lexists(out) and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(f"{out}: already exists and is not an empty folder; give a new name")
    _population(suite)  # so that a bad model is refused before anything is made
    out.mkdir(parents=True, exist_ok=True)
    rows = []
    for row in _write_scans(suite, out):
        rows.append(row)
        yield out / row[0]
    draft = out / "manifest.part"
    with draft.open("w", newline="") as manifest:
        csv.writer(manifest).writerows([COLUMNS, *rows])
    draft.rename(out / "manifest.csv")


@lru_cache(maxsize=1)
def _population(suite: Suite) -> Population:
    population = load_population(suite.model) if suite.model else procedural_population()
    if suite.warp:
        population = population.warped(suite.warp, suite.family)
    return population.narrowed(suite.spread, suite.family) if suite.spread < 1 else population


def _write_scans(suite: Suite, out: Path) -> Iterator[list[str]]:
    write, numbers = partial(_write_scan, suite, out), range(suite.size)
    if suite.size <= FEW_SCANS:
        yield from map(write, numbers)
        return
    # Spawned, because a progress bar's thread does not survive a fork.
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=start_worker) as pool:
        yield from pool.map(write, numbers, chunksize=min(suite.scans, 4))


def _write_scan(suite: Suite, out: Path, number: int) -> list[str]:
    """Returns the scan's row in the manifest."""
    rendering = suite.render(number)
    stem = out / rendering.name
    stem.parent.mkdir(exist_ok=True)
    path = WRITERS["ply" if rendering.sensor.stripe else suite.format](stem, rendering)
    truth = map(str, np.round([*rendering.angles, *rendering.nose], 2))
    return [path.relative_to(out).as_posix(), stem.parent.name, rendering.expression, *truth]
