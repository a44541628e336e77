"""How many strangers the cascade accepts, and how many members, by population, sensor and gallery.

python -m benchmarks.strangers
python -m benchmarks.strangers --model ict.npz --population procedural
"""

import argparse

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.populations import POPULATIONS
from benchmarks.sittings import sittings
from terminal.engine.cascade import Cascade
from terminal.engine.choices import Level
from terminal.engine.decision import Decision, decide, thresholds_for
from terminal.engine.matching import Roster, nearest, rank
from terminal.engine.model import load_model
from terminal.engine.summary import summarise

SIZES = (1, 2, 5, 10, 300)
RIVALS = 8  # a stranger is tried at the galleries that hold the members nearest to them


class Crowd:
    """People with one scan to enrol and some to probe with. A scan that failed is None."""

    def __init__(self, surfaces, model):
        self.model = model
        describe = Cascade(model, None).describe
        self.probes = [[face and describe(face) for face in faces[1:]] for faces in surfaces]
        self.members = {who: describe(faces[0]) for who, faces in enumerate(surfaces) if faces[0]}
        self._summaries = {who: summarise(m.code, model) for who, m in self.members.items()}
        self._details = {who: member.code.detail() for who, member in self.members.items()}

    def gallery(self, people):
        summaries = np.array([self._summaries[who] for who in people])
        surface, detail = lambda row: self.members[people[row]].surface, self._details.get
        roster = Roster(np.array(people), summaries, surface, lambda row: detail(people[row]))
        return Cascade(self.model, roster)

    def trials(self, size):
        """Members' scores and strangers', best first, with how many tries of each there were.

        The members are dealt into galleries, and each probe is a stranger at all but its own. Only
        the likeliest of those tries are run; the rest count as rejections.
        """
        everyone = list(self.members)
        size = min(size, len(everyone))
        groups = [everyone[i : i + size] for i in range(0, len(everyone) - size + 1, size)]
        galleries, whole = [self.gallery(group) for group in groups], self.gallery(everyone)
        home = {who: number for number, group in enumerate(groups) for who in group}
        own, foreign, tries = [], [], 0
        for who, probes in enumerate(self.probes):
            without = len(groups) == 1 and self.gallery([p for p in everyone if p != who])
            for probe in filter(None, probes):
                if who in home:
                    scores = self._search(galleries[home[who]], probe)
                    own.append((groups[home[who]][scores[0][0]] == who, scores))
                near = nearest(whole.shortlist(probe).nearness, RIVALS + 1)
                others = {home.get(everyone[row]) for row in near} - {home.get(who), None}
                visited = [without] if without else [galleries[number] for number in others]
                foreign += [self._search(gallery, probe) for gallery in visited]
                tries += max(len(groups) - (who in home), 1)
        left_over = len(everyone) - len(home)
        return own, (len(self.probes) - left_over) * len(self.probes[0]), foreign, tries

    @staticmethod
    def _search(gallery, probe):
        return rank(gallery, probe, nearest(gallery.shortlist(probe).nearness, 3), None)


def accepted(ranked, thresholds):
    return decide([score for _, score in ranked], thresholds)[0] is Decision.ACCEPT


def rates(trials, thresholds):
    """Members let in, in 100, and strangers let in, in 1,000."""
    own, visits, foreign, tries = trials
    members = sum(right and accepted(ranked, thresholds) for right, ranked in own) / visits
    return (
        f"{100 * members:.1f} / {1000 * sum(accepted(r, thresholds) for r in foreign) / tries:.2f}"
    )


def claims(trials, level, size):
    """False claims that `verify` would accept, in 100,000. A search holds its best three."""
    _, _, foreign, tries = trials
    limit = thresholds_for(level, 1, claimed=True).accept
    return f"{1e5 * sum(score >= limit for r in foreign for _, score in r) / tries / size:.1f}"


def report(name, crowd):
    trials = {size: crowd.trials(size) for size in SIZES}
    for level in Level:
        cells = [rates(trials[size], thresholds_for(level, size)) for size in SIZES]
        cells.append(" / ".join(claims(trials[size], level, size) for size in (1, 10, 300)))
        print(f"| {name} | {level} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--population", nargs="+", choices=POPULATIONS, default=list(POPULATIONS))
    parser.add_argument("--sensor", nargs="+", default=["vivid", "d415", "d435", "rma"])
    parser.add_argument("--model", help="a shape model, in place of the shipped one")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--scans", type=int, default=3)
    options = parser.parse_args()
    print("Members let in, % / strangers let in, in 1,000; by the size of the gallery")
    print(f"| People | Level | {' | '.join(map(str, SIZES))} | 1:1 at 1 / 10 / 300 |")
    for name in options.population:
        for sensor in options.sensor:
            scene = POPULATIONS[name](), sensor, options.seed, max(SIZES), range(options.scans)
            report(f"{name}, {sensor}", Crowd(list(sittings(*scene)), load_model(options.model)))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
