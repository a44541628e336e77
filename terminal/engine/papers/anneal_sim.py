"""Wang, Feng and Yang's method: anneal each of five regions onto a template, and sum their SIM."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from terminal.engine.choices import Method
from terminal.engine.decision import Thresholds
from terminal.engine.icp import UNMATCHED, align
from terminal.engine.matching import Roster, Shortlist
from terminal.engine.papers.annealing import COARSE, FINE, anneal
from terminal.engine.papers.cohort import Scorer
from terminal.engine.papers.interpenetration import Patch, count_crossings, patches
from terminal.engine.papers.landmarks import SECTOR_WEIGHTS, Landmarks
from terminal.engine.papers.scale import Agreement, scale_for
from terminal.engine.papers.skin import Skin, area
from terminal.engine.papers.target import targets
from terminal.engine.pose import Pose
from terminal.engine.regions import C, E, F, U
from terminal.engine.surface import Surface
from terminal.scan import Floats

PATIENCE = 200  # the paper's K
SECOND_PATIENCE = 2000  # its K for hard pairs
BLUR = 1.6  # cells; chosen on simulated scans. Unsmoothed noise interpenetrates anything.
SEARCHED = 384  # points of a region that steer its search
COARSELY = 192  # points of the upper face that steer the coarse search
LEAST_SIM = 1e-4  # less than one point of any region

# Where each region's final SIM is taken. M differs from F in how it is searched.
REGIONS = {"c": C, "e": E, "u": U, "f": F, "m": F}
_AREAS = {name: area(region) for name, region in REGIONS.items()}


class Overlap(NamedTuple):
    """What one region's comparison measured. The last two are as in an Agreement."""

    sim: float
    share: float
    noise: float


@dataclass(frozen=True, eq=False)
class Probe:
    coarse: Patch
    searched: dict[str, Patch]
    judged: dict[str, Patch]
    noise: float


class AnnealSim:
    def __init__(self, roster: Roster, variant: str = "c+e+u+f+m") -> None:
        self._names = variant.split("+")
        self._roster, self._target = roster, targets(roster, BLUR)
        scale = scale_for(Method.ANNEAL_SIM, variant)
        self._scorer = Scorer(scale, roster, self.describe, self.agreement)

    def describe(self, surface: Surface) -> Probe:
        skin = Skin.of(surface, BLUR)
        # Weights of 500 and 0 rank poses just as leaving the weightless points out does.
        rigid = F & (SECTOR_WEIGHTS[Landmarks.of(skin.surface).sectors()] > 0)
        steering, *parts = patches(skin.surface, [rigid, *REGIONS.values()])
        judged = dict(zip(REGIONS, parts, strict=True))
        searched = {
            name: part.thinned(SEARCHED) for name, part in (judged | {"m": steering}).items()
        }
        return Probe(judged["u"].thinned(COARSELY), searched, judged, skin.noise)

    def shortlist(self, probe: Probe) -> Shortlist:
        """Everyone: the paper has no rejection."""
        return Shortlist(np.arange(len(self._roster)), np.zeros(len(self._roster)))

    def compare(self, probe: Probe, row: int, thresholds: Thresholds) -> float:
        score = self._scorer.score(self.agreement(probe, row))
        if thresholds.reject <= score < thresholds.accept:
            return self._scorer.score(self.agreement(probe, row, SECOND_PATIENCE))
        return score

    def agreement(self, probe: Probe, row: int, patience: int = PATIENCE) -> Agreement:
        return sum_rule(list(self.regions(probe, row, patience).values()))

    def regions(self, probe: Probe, row: int, patience: int = PATIENCE) -> dict[str, Overlap]:
        """Each region at its own best pose."""
        planes = self._target(row).planes
        noise = math.hypot(probe.noise, self._target(row).noise)
        start = _align_centroids(probe.coarse, planes)
        coarse = anneal(probe.coarse, planes, start, COARSE, patience)
        found = {}
        for name in self._names:
            fine = anneal(probe.searched[name], planes, coarse, FINE, patience)
            crossing, paired = count_crossings(probe.judged[name], planes, fine)
            found[name] = Overlap(crossing / max(paired, 1), paired / _AREAS[name], noise)
        return found


def sum_rule(regions: list[Overlap]) -> Agreement:
    """The misfit is minus the log of the mean SIM, which ranks as the sum does."""
    sim, share, noise = np.mean(regions, axis=0)
    return Agreement(-math.log(max(sim, LEAST_SIM)), share, noise)


def _align_centroids(patch: Patch, planes: Floats) -> Pose:
    """Of the cells that both saw, which differ in depth alone. A fringe would move any other."""
    distances = align(patch.points.T, planes, Pose(), ()).distances
    both = distances < UNMATCHED
    if not both.any():
        return Pose()
    return Pose(shift=np.array([0, 0, -np.mean(distances[both] / patch.normals[2, both])]))
