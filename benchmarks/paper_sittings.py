"""Simulated people before simulated sensors, registered: what the papers' scales rest on."""

from dataclasses import replace

import numpy as np

from benchmarks.sittings import sitting
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.matching import Roster
from terminal.engine.surface import Surface, X, Y

# Two that nobody sells: one with no faults, and one whose noise is all ripple and no warp.
EXTREMES = {
    "noiseless": SENSORS["vivid"].noiseless(),
    "grainy": replace(SENSORS["vivid"], noise=1.5),
}


def surfaces(population, sensor, seed, people, scan, **options):
    """By person, leaving out scans with no face. `sensor` is a name."""
    sensor = (SENSORS | EXTREMES)[sensor]
    found = {who: sitting(population, sensor, seed, who, scan, **options) for who in people}
    return {who: face for who, face in found.items() if face is not None}


def partly_hidden(faces, nearest, furthest):
    """Each loses all beyond a straight edge, so many mm from the bridge of the nose."""
    rng, hidden = np.random.default_rng(0), {}
    for person, face in faces.items():
        angle = rng.uniform(0, 2 * np.pi)
        kept = X * np.cos(angle) + (Y + 30) * np.sin(angle) < rng.uniform(nearest, furthest)
        hidden[person] = Surface(face.depth * kept, face.trust * kept)
    return hidden


def roster_of(faces):
    """One template each, in the order given."""
    templates = list(faces.values())
    summaries = np.zeros((len(faces), 0), np.int16)
    return Roster(np.array(list(faces), np.int64), summaries, templates.__getitem__, lambda _: b"")


def print_table(title, rows):
    """Dictionaries with the same keys, as Markdown, each as soon as it comes."""

    def show(line):
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in line)
        print("|", " | ".join(cells), "|", flush=True)

    print(f"\n{title}\n")
    for number, row in enumerate(rows):
        if not number:
            show(row)
            show(["---"] * len(row))
        show(row.values())
