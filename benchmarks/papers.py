"""Both papers' tables, on our simulated suites: `python -m benchmarks.papers FOLDER`.

The suites are FOLDER/vivid50, FOLDER/vivid and FOLDER/rma, and any that is missing is rendered
there first. A scan with no face counts as an error. Times are CPU milliseconds.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from time import process_time

import numpy as np

from benchmarks.paper_sittings import print_table, roster_of
from benchmarks.populations import SHARED
from terminal.capture.simulation.suite import Suite, write_suite
from terminal.engine.choices import VARIANTS, Level, Method
from terminal.engine.decision import Decision, decide, thresholds_for
from terminal.engine.matching import rank
from terminal.engine.papers.anneal_sim import BLUR, SECOND_PATIENCE, AnnealSim, sum_rule
from terminal.engine.papers.profile_icp import ProfileIcp
from terminal.engine.papers.scale import scale_for
from terminal.engine.papers.skin import Skin
from terminal.engine.regions import U
from terminal.evaluation.batch import acquire
from terminal.evaluation.dataset import read_dataset

SUITES = {"vivid50": ("vivid", 50, 6), "vivid": ("vivid", 466, 4), "rma": ("rma", 20, 6)}
FAR = 0.001
CLEAN = 79 / 120  # Wang's share of scans without noise; ours are those that show the most skin
RETRIED = 0.1  # of all pairs, the best get the longer search; one pair in 24 is of one person


@dataclass(frozen=True)
class Scans:
    faces: list
    """Surfaces, or None."""
    people: np.ndarray
    neutral: np.ndarray
    first: np.ndarray
    ms: float
    """To read and register one."""


def load(folder, name):
    if not (folder / name / "manifest.csv").exists():
        sensor, people, scans = SUITES[name]
        model = SHARED / "data/ict-facekit/model.npz"
        list(write_suite(Suite(sensor, people=people, scans=scans, model=model), folder / name))
    entries = read_dataset(folder / name)
    acquire(entries[0].path)
    began = process_time()
    found = [acquire(entry.path) for entry in entries]
    ms = 1000 * (process_time() - began) / len(entries)
    faces = [None if isinstance(face, Exception) else face.surface for face in found]
    _, firsts, people = np.unique([entry.subject for entry in entries], True, True)
    neutral = np.array([entry.columns["expression"] == "neutral" for entry in entries])
    return Scans(faces, people, neutral, np.isin(np.arange(len(entries)), firsts), ms)


def identify(method, variant, scans):
    """Enrols each first scan and searches with the rest, as `faceterm identify` would."""
    enrolled = {scans.people[i]: scans.faces[i] for i in np.flatnonzero(scans.first)}
    roster = roster_of({who: face for who, face in enrolled.items() if face})
    matcher, limits = method(roster, variant), thresholds_for(Level.STANDARD, len(roster))
    probes = np.flatnonzero(~scans.first)
    scores = np.full((len(probes), len(roster)), -np.inf)
    accepted, seconds = np.zeros(len(probes), bool), []
    for place, face in enumerate(scans.faces[i] for i in probes):
        if face:
            began, probe = process_time(), matcher.describe(face)
            ranked = rank(matcher, probe, matcher.shortlist(probe).rows, limits)
            seconds.append(process_time() - began)
            rows, found = zip(*ranked, strict=True)
            scores[place, list(rows)] = found
            accepted[place] = decide(found, limits)[0] is Decision.ACCEPT
    same = scans.people[probes, None] == roster.people
    right, genuine = first_is_right(scores, same), best(scores, same)
    return {
        "Rank-1, %": 100 * right.mean(),
        "Verified at 0.1% FAR, %": 100 * np.mean(genuine > threshold(scores[~same])),
        "Let in, %": 100 * np.mean(accepted & right),
        "Let in as another": int(np.sum(accepted & ~right)),
        "True match kept, %": 100 * np.isfinite(genuine).mean(),
        "Gallery left, %": 100 * np.isfinite(scores).mean(),
        "Search, ms": 1000 * np.median(seconds),
    }


def best(scores, among):
    return np.where(among, scores, -np.inf).max(axis=1)


def first_is_right(scores, same):
    return best(scores, same) > best(scores, ~same)


def threshold(impostors):
    return np.quantile(impostors, 1 - FAR, method="higher")


def li_and_da(name, scans, variants):
    rows = [{"Variant": variant} | identify(ProfileIcp, variant, scans) for variant in variants]
    print_table(f"profile-icp on {name}; reading and registering took {scans.ms:.0f} ms", rows)


def all_against_all(scans):
    """Each variant's (scans, scans) scores, the sum's with the longer search, and both times."""
    faces = {i: face for i, face in enumerate(scans.faces) if face}
    matcher, rows = AnnealSim(roster_of(faces)), {i: row for row, i in enumerate(faces)}
    probes = {i: matcher.describe(face) for i, face in faces.items()}

    def anneal(pairs, *patience):
        began = process_time()
        found = [matcher.regions(probes[i], rows[j], *patience) for i, j in pairs]
        return found, 1000 * (process_time() - began) / len(pairs)

    def scored(pairs, found, variant):
        sums = [sum_rule([each[name] for name in variant.split("+")]) for each in found]
        scores = np.full((len(scans.faces),) * 2, -np.inf)
        scores[tuple(pairs.T)] = scale_for(Method.ANNEAL_SIM, variant).scores(sums)
        return scores

    pairs = np.array([(i, j) for i in faces for j in faces if i != j])
    anneal(pairs[:1])
    found, quick_ms = anneal(pairs)
    quick = {variant: scored(pairs, found, variant) for variant in VARIANTS[Method.ANNEAL_SIM]}
    whole = VARIANTS[Method.ANNEAL_SIM][0]
    close = np.argwhere(quick[whole] > np.quantile(quick[whole], 1 - RETRIED, method="lower"))
    found, long_ms = anneal(close, SECOND_PATIENCE)
    long = scored(close, found, whole)
    return quick, np.where(np.isfinite(long), long, quick[whole]), (quick_ms, long_ms)


def wang_feng_and_yang(scans):
    skin = [np.sum(Skin.of(face, BLUR).surface.seen & U) if face else 0 for face in scans.faces]
    clean = skin >= np.quantile(skin, 1 - CLEAN)
    everyone = np.ones_like(clean)
    sets = {"Level0": clean & scans.neutral, "Level1": scans.neutral, "Level2": clean}
    sets |= {"All": everyone, "First": scans.first}
    same, itself = scans.people[:, None] == scans.people, np.eye(len(clean), dtype=bool)
    quick, long, times = all_against_all(scans)
    searches = {"K = 200": next(iter(quick.values())), "K = 2000": long}

    def verified(scores, gallery, probes):
        pairs = same & ~itself & sets[probes][:, None] & sets[gallery]
        return 100 * np.mean(scores[pairs] > threshold(scores[~same]))

    def rank1(scores, gallery):
        columns = sets[gallery]
        probes = (everyone if gallery == "All" else ~columns) & same[:, columns].any(axis=1)
        return 100 * first_is_right(scores[:, columns], same[:, columns])[probes].mean()

    def by_patience(rate, *chosen):
        return {name: rate(scores, *chosen) for name, scores in searches.items()}

    print_table("Scans of rma", [{name: int(chosen.sum()) for name, chosen in sets.items()}])
    protocols = [("Level0", probes) for probes in ("Level0", "Level1", "Level2", "All")]
    rows = [
        {"Gallery": gallery, "Probes": probes} | by_patience(verified, gallery, probes)
        for gallery, probes in [*protocols, ("Level1", "All"), ("All", "All")]
    ]
    print_table("anneal-sim: verified at 0.1% FAR, %", rows)
    galleries = "Level0", "Level1", "First", "All"
    rows = [{"Gallery": gallery} | by_patience(rank1, gallery) for gallery in galleries]
    print_table("anneal-sim: rank-1 of the other scans, %", rows)
    rows = [
        {
            "Variant": variant,
            "Rank-1, First, %": rank1(scores, "First"),
            "Verified, All, %": verified(scores, "All", "All"),
        }
        for variant, scores in quick.items()
    ]
    print_table("anneal-sim: regions and sums", rows)
    print_table("A five-region comparison, ms", [dict(zip(searches, times, strict=True))])
    print_table("anneal-sim as the terminal runs it", [identify(AnnealSim, "c+e+u+f+m", scans)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    options = parser.parse_args()
    for name in options.suites:
        scans = load(options.folder, name)
        if name == "rma":
            wang_feng_and_yang(scans)
        elif name == "vivid":
            li_and_da(name, scans, ("union", "no-rejection", "profile"))
        else:
            li_and_da(name, scans, VARIANTS[Method.PROFILE_ICP])


if __name__ == "__main__":
    main()
