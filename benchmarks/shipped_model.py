"""Rebuilds the shipped shape model from simulated scans, in about six minutes on two cores.

python -m benchmarks.shipped_model
"""

import argparse
from pathlib import Path

from rich.progress import track
from threadpoolctl import threadpool_limits

from benchmarks.populations import head_model, procedural
from benchmarks.sittings import quiet, sitting
from terminal.engine.model import SHIPPED
from terminal.engine.patches import Patches
from terminal.evaluation.batch import in_order
from terminal.evaluation.training import train

FIRST_SEED = 200
CREDIT = (
    "Fitted to simulated scans of ICT-FaceKit (USC Institute for Creative Technologies, MIT "
    "licence) and of face-terminal's procedural heads."
)


def crowds(source):
    """Populations, with how many of each to scan. Each warped family has a mean of its own."""
    if source == "procedural":
        yield procedural(), 400
        yield from ((procedural().warped(1, 100 + family), 25) for family in range(8))
        return
    flat = head_model().flattened()
    yield head_model(), 1500
    yield flat, 250
    yield from ((head_model().warped(1, 200 + family), 25) for family in range(20))
    yield from ((flat.warped(1, 300 + family), 25) for family in range(4))


def people(source):
    for seed, (population, count) in enumerate(crowds(source), FIRST_SEED):
        yield from ((population, seed, person) for person in range(count))


def scans_of(sitter):
    """Noise teaches nothing about faces, so two scans are a laser's and one a quiet camera's."""
    population, seed, person = sitter
    sensors = "vivid", "vivid", quiet(("d415", "d435", "kinect")[person % 3])
    surfaces = (
        sitting(population, sensor, seed, person, scan, pose=1.3)
        for scan, sensor in enumerate(sensors)
    )
    return [Patches.of(surface) for surface in surfaces if surface]


def scanned(source):
    """For each person, their faces."""
    return list(track(in_order(scans_of, people(source)), f"Scanning {source} people"))


def fitted(sitters):
    subjects = [number for number, faces in enumerate(sitters) for _ in faces]
    return train([face for faces in sitters for face in faces], subjects, CREDIT, in_order)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["ict", "procedural"], help="leave the other source out")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    sources = [options.only] if options.only else ["ict", "procedural"]
    model = fitted([faces for source in sources for faces in scanned(source)])
    with options.out.open("wb") as file:
        model.save(file)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
