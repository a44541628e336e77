"""How often either paper's method lets a stranger in: `python -m benchmarks.paper_safety`.

300 people are dealt into galleries of 1, 2, 10 and 300, and each stranger visits every gallery. A
visit counts as accepted if any template reaches the standard level's threshold, even one that
rejection would have dropped. None of these people had a part in fitting the scales.
"""

import argparse
from functools import cache

import numpy as np

from benchmarks.paper_sittings import print_table, roster_of, surfaces
from benchmarks.populations import SHARED, head_model, procedural
from terminal.engine.choices import Level, Method
from terminal.engine.decision import thresholds_for
from terminal.engine.papers.anneal_sim import AnnealSim
from terminal.engine.papers.cohort import FEWEST, WIDEST
from terminal.engine.papers.profile_icp import ProfileIcp
from terminal.engine.papers.scale import scale_for
from terminal.evaluation.batch import acquire
from terminal.evaluation.dataset import read_dataset

SEED, MEMBERS, SIZES = 1, 300, (1, 2, 10, 300)
ANNEALED = 0.03  # of the pairs, the best by ICP; they hold about two thirds of the best by SIM
SENSORS = ["vivid", "rma", "d415", "d435"]
POPULATIONS = {
    "ict": head_model,
    "procedural": procedural,
    "narrow": lambda: head_model().narrowed(0.6, family=1),
    "narrow-procedural": lambda: procedural().narrowed(0.6, family=1),
    "narrower": lambda: head_model().narrowed(0.45, family=3),
}
METHODS = {Method.PROFILE_ICP: (ProfileIcp, "union"), Method.ANNEAL_SIM: (AnnealSim, "c+e+u+f+m")}
REAL = ["james/james.obj", "meshmonk/DemoFace_10K.obj", "lee/head.ply", "kinect-room/01.png"]


def alone(method, members, strangers, pairs):
    """(pairs,): the scores before any gallery has moved them. A pair is a stranger and a row."""
    make, measure = METHODS[method]
    matcher = make(roster_of(members))
    probes = {who: matcher.describe(strangers[who]) for who in np.unique(pairs[:, 0])}
    agreements = [matcher.agreement(probes[who], row) for who, row in pairs.tolist()]
    return scale_for(method, measure).scores(agreements)


def let_in(method, members, strangers, pairs, scores, size):
    """Of 1,000 visits. Every pair that might reach the threshold is compared as at a door."""
    people = list(members.items())
    galleries = [dict(people[at : at + size]) for at in range(0, len(people), size)]
    matcher_of = cache(lambda number: METHODS[method][0](roster_of(galleries[number])))
    limits, accepted = thresholds_for(Level.STANDARD, len(galleries[0])), set()
    for who, row in pairs[scores + WIDEST[1] * (size >= FEWEST) >= limits.reject].tolist():
        matcher = matcher_of(row // size)
        if matcher.compare(matcher.describe(strangers[who]), row % size, limits) >= limits.accept:
            accepted.add((who, row // size))
    return f"{1000 * len(accepted) / len(strangers) / len(galleries):.2f}"


def simulated(name, sensor, visitors):
    population = POPULATIONS[name]()
    members = surfaces(population, sensor, SEED, range(MEMBERS), 0)
    strangers = surfaces(population, sensor, SEED, range(MEMBERS, MEMBERS + visitors), 1)
    pairs = np.array([(who, row) for who in strangers for row in range(len(members))])
    for method in METHODS:
        scores = alone(method, members, strangers, pairs)
        rates = {size: let_in(method, members, strangers, pairs, scores, size) for size in SIZES}
        yield {
            "People": name,
            "Sensor": sensor,
            "Method": method,
            "Strangers": len(strangers),
        } | rates
        pairs = pairs[scores >= np.quantile(scores, 1 - ANNEALED)]


def real():
    """Every scan against every scan of another person."""
    folder = SHARED / "data/real"
    scans = [(entry.subject, entry.path) for entry in read_dataset(folder / "kinect")]
    scans += [(name, folder / name) for name in REAL]
    found = {number: acquire(path) for number, (_, path) in enumerate(scans)}
    faces = {n: face.surface for n, face in found.items() if not isinstance(face, Exception)}
    whose = [scans[number][0] for number in faces]
    others = np.argwhere(np.array(whose)[:, None] != whose)
    pairs = np.column_stack([np.array(list(faces))[others[:, 0]], others[:, 1]])
    for method in METHODS:
        highest = alone(method, faces, faces, pairs).max()
        yield {"Method": method, "Scans": len(faces), "Pairs": len(pairs), "Highest score": highest}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    everyone = [*POPULATIONS, "real"]
    parser.add_argument("--people", nargs="+", choices=everyone, default=everyone)
    parser.add_argument("--sensors", nargs="+", choices=SENSORS, default=SENSORS)
    parser.add_argument("--strangers", type=int, default=1000)
    options = parser.parse_args()
    for name in options.people:
        if name == "real":
            print_table("Real people against each other; a gallery of one accepts at 3", real())
        else:
            rows = (row for s in options.sensors for row in simulated(name, s, options.strangers))
            print_table("Strangers let in per 1,000 visits, by the size of the gallery", rows)


if __name__ == "__main__":
    main()
