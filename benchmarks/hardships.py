"""Members and strangers under poor conditions, from another sensor, and things that are no face.

python -m benchmarks.hardships [conditions] [sensors] [decoys]
"""

import argparse
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.populations import head_model
from benchmarks.sittings import sittings
from benchmarks.strangers import Crowd, rates
from terminal.capture.simulation.decoys import DECOYS
from terminal.capture.simulation.scans import render_decoy
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.choices import Level
from terminal.engine.decision import thresholds_for
from terminal.engine.model import load_model
from terminal.engine.registration import NoFaceError, register
from terminal.evaluation.batch import in_order

PEOPLE = 200
D415 = SENSORS["d415"]
CONDITIONS = {
    "as usual": (D415, {}),
    "one frame": (D415, {"frames": 1}),
    "twice the noise": (replace(D415, noise=2 * D415.noise), {}),
    "four times the noise": (replace(D415, noise=4 * D415.noise), {}),
    "turned 30°": (D415, {"yaw": 30}),
    "a hand over the mouth": (D415, {"cover": "hand"}),
    "a mask over the mouth": (D415, {"cover": "mask"}),
}


def surfaces(sensor, seed, scan, **options):
    return [faces[0] for faces in sittings(head_model(), sensor, seed, PEOPLE, [scan], **options)]


def report(name, enrolled, probes):
    crowd = Crowd(list(zip(enrolled, probes, strict=True)), load_model())
    trials = {size: crowd.trials(size) for size in (1, 10, PEOPLE)}
    found = 100 * np.mean([probe is not None for probe in probes])
    first = 100 * sum(right for right, _ in trials[PEOPLE][0]) / PEOPLE
    cells = [rates(tried, thresholds_for(Level.STANDARD, size)) for size, tried in trials.items()]
    print(f"| {name} | {found:.1f} | {first:.1f} | {' | '.join(cells)} |", flush=True)


def conditions(seed):
    enrolled = surfaces(D415, seed, 0)
    for name, (sensor, options) in CONDITIONS.items():
        report(name, enrolled, surfaces(sensor, seed, 1, **options))
    masked = [surfaces(D415, seed, scan, cover="mask") for scan in (0, 1)]
    report("enrolled in a mask too", *masked)


def sensors(seed):
    probes = surfaces(D415, seed, 1)
    for name in ("vivid", "d415"):
        report(f"enrolled on {name}, seen by d415", surfaces(name, seed, 0), probes)


def decoys(seed, count=50):
    def passes(case):
        try:
            return bool(register(render_decoy(head_model(), *case, whole=True).scan))
        except NoFaceError:
            return False

    for name in ("d415", "d435"):
        for kind in DECOYS:
            cases = [(SENSORS[name], seed, kind, scan) for scan in range(count)]
            print(f"{name}, {kind}: {sum(in_order(passes, cases))} of {count} taken for a face")


def main():
    parts = {part.__name__: part for part in (conditions, sensors, decoys)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART")
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    print(f"| | Found, % | Rank-1, % | Members in, % / strangers in 1,000: 1 | 10 | {PEOPLE} |")
    for name in options.parts:
        parts[name](options.seed)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
