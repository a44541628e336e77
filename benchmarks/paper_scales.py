"""Fits the constants that turn each paper's measure into a score, and writes scales.json.

The people are one narrow family of ICT-FaceKit heads with neutral faces: strangers at their most
alike. `benchmarks.paper_safety` checks the result on other people. About seven minutes.
"""

import json
from dataclasses import asdict, replace
from functools import cache
from itertools import combinations, product

import numpy as np

from benchmarks.paper_sittings import partly_hidden, roster_of, surfaces
from benchmarks.populations import head_model
from terminal.engine.choices import VARIANTS, Method
from terminal.engine.papers.anneal_sim import PATIENCE, SECOND_PATIENCE, AnnealSim, sum_rule
from terminal.engine.papers.cohort import likeness
from terminal.engine.papers.profile_icp import REGIONS, ProfileIcp
from terminal.engine.papers.scale import FILE, LEAST_SHARE, Scale

SEED, PEOPLE, SPREAD = 101, 150, 0.6
COHORT = 40  # people whose templates are compared with each other
ANNEALED = 0.12  # of the pairs, the nearest by ICP; they hold nine in ten of the best by SIM
TAIL, SHOULDER = 0.003, 0.03  # shares of the pairs whose mean misfits fix the line
# Taken off every score, for faces and sensors unlike these. ICP's distances shrink the faster as
# people grow more alike, and its margin is what a family with a spread of 0.45 needed.
MARGINS = {Method.PROFILE_ICP: 1.4, Method.ANNEAL_SIM: 0.4}

# The templates' sensor, the probes' sensor, where the probes are cut off, and the weight that a
# tight fit gets. Every case is held to the promised rate, whatever its weight.
CASES = [
    ("vivid", "vivid", None, 8),
    ("vivid", "vivid", (15, 40), 1),
    ("vivid", "vivid", (0, 15), 1),
    ("noiseless", "noiseless", None, 1),
    ("grainy", "grainy", None, 1),
    ("vivid", "grainy", None, 1),
    ("rma", "rma", None, 1),
    ("d415", "d415", None, 1),
    ("d435", "d435", None, 1),
    ("kinect", "kinect", None, 1),
    ("vivid", "kinect", None, 1),
    ("kinect", "vivid", None, 1),
]


def main():
    strangers = [measure_strangers(*case[:3]) for case in CASES]
    cohorts = [measure_cohort(sensor) for sensor in dict.fromkeys(case[0] for case in CASES)]
    write(strangers, cohorts)


def write(strangers, cohorts):
    scales = {}
    for method, measure in strangers[0]:
        scale = fit([case[method, measure] for case in strangers], MARGINS[method])
        alike = [likeness(scale.scores(enough(each[method, measure]))) for each in cohorts]
        scale = replace(scale, likeness=(min(alike), max(alike)))
        rounded = {name: np.round(value, 3).tolist() for name, value in asdict(scale).items()}
        scales.setdefault(method, {})[measure] = rounded
        print(method, measure, rounded)
    FILE.write_text(json.dumps(scales, indent=1) + "\n")


@cache
def faces(sensor, scan):
    family = head_model().narrowed(SPREAD)
    return surfaces(family, sensor, SEED, range(PEOPLE), scan, expression="neutral")


def measure_strangers(enrolled_by, probed_by, cut):
    """For each method and measure, (pairs, 3) agreements."""
    print("measuring", enrolled_by, probed_by, cut or "", flush=True)
    roster, probes = roster_of(faces(enrolled_by, 0)), faces(probed_by, 1)
    probes = partly_hidden(probes, *cut) if cut else probes
    pairs = [(who, row) for who in probes for row in np.flatnonzero(roster.people != who)]
    found = by_icp(roster, probes, pairs)
    misfit, share, _ = found[Method.PROFILE_ICP, "union"].T
    near = np.argsort(np.where(share >= 0.8 * LEAST_SHARE, misfit, np.inf))
    near = [pairs[i] for i in near[: int(ANNEALED * len(pairs))]]
    sims = by_sim(roster, probes, near, PATIENCE)
    # A stranger near the threshold gets a second, longer search, and keeps the better of the two.
    tops = [np.argsort(each[:, 0])[: int(TAIL * len(pairs))] for each in sims.values()]
    retried = np.unique(np.concatenate(tops))
    for key, again in by_sim(roster, probes, [near[i] for i in retried], SECOND_PATIENCE).items():
        sims[key][retried, 0] = np.minimum(sims[key][retried, 0], again[:, 0])
        far = np.tile([1e3, 1, np.median(again[:, 2])], (len(pairs) - len(near), 1))
        found[key] = np.vstack([sims[key], far])
    return found


def measure_cohort(sensor):
    templates = faces(sensor, 0)
    roster = roster_of(templates)
    pairs = [(roster.people[later], row) for row, later in combinations(range(COHORT), 2)]
    return by_icp(roster, templates, pairs) | by_sim(roster, templates, pairs, PATIENCE)


def by_icp(roster, probes, pairs):
    found = {}
    for measure in REGIONS:
        matcher = ProfileIcp(roster, measure)
        described = {who: matcher.describe(face) for who, face in probes.items()}
        agreements = [matcher.agreement(described[who], row) for who, row in pairs]
        found[Method.PROFILE_ICP, measure] = np.array(agreements)
    return found


def by_sim(roster, probes, pairs, patience):
    matcher = AnnealSim(roster)
    described = {who: matcher.describe(probes[who]) for who in {who for who, _ in pairs}}
    regions = [matcher.regions(described[who], row, patience) for who, row in pairs]
    return {
        (Method.ANNEAL_SIM, variant): np.array(
            [sum_rule([each[name] for name in variant.split("+")]) for each in regions]
        )
        for variant in VARIANTS[Method.ANNEAL_SIM]
    }


def enough(agreements):
    return agreements[agreements[:, 1] >= LEAST_SHARE]


def fit(cases, margin):
    """The allowances that bring the cases' tails closest, then a line that the worst obeys."""
    cases = [enough(case) for case in cases]
    most_noise = max(np.median(case[:, 2]) for case in cases)
    weights = [case[3] for case in CASES]

    def tails(scale, share):
        """Each case's mean over its top so many, which a power law puts at share / e."""
        ranked = [np.sort(scale.scores(case))[::-1] for case in cases]
        return np.array([scores[: int(share * len(scores))].mean() for scores in ranked])

    def slack(scale):
        reached = tails(scale, TAIL)
        return np.average(reached.max() - reached, weights=weights)

    grid = product(np.linspace(0, 0.3, 21) / most_noise**2, np.linspace(0, 1, 21))
    best = min((Scale(1, 1, *allowances, most_noise) for allowances in grid), key=slack)
    steepness = np.log10(SHOULDER / TAIL) / np.mean(tails(best, TAIL) - tails(best, SHOULDER))
    score = -np.log10(TAIL / np.e) - margin
    limit = 10 ** (score / steepness - tails(best, TAIL).max())
    return replace(best, limit=limit, steepness=steepness)


if __name__ == "__main__":
    main()
