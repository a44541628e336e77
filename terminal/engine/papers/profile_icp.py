"""Li and Da's method: reject by the central profile, then match the rigid regions by ICP."""

import math
from dataclasses import dataclass
from threading import Lock

import numpy as np

from terminal.engine.choices import Method
from terminal.engine.decision import Thresholds
from terminal.engine.icp import align
from terminal.engine.matching import Roster, Shortlist
from terminal.engine.papers.cohort import Scorer
from terminal.engine.papers.hausdorff import lts_hausdorff, survivors
from terminal.engine.papers.scale import Agreement, scale_for
from terminal.engine.papers.skin import Skin, area, lattice
from terminal.engine.papers.target import targets
from terminal.engine.pose import Pose
from terminal.engine.profile import central_profile
from terminal.engine.reference import reference
from terminal.engine.regions import RIGID, STABLE, A, B
from terminal.engine.surface import ROWS, Surface
from terminal.scan import Floats

BLUR = 1.2  # cells; chosen on simulated scans, as were the next two
TOLERANCES = (6.0, 4.0, 3.0, 2.0, 2.0)
CLIP = 1.5  # mm; no point counts as further off, so that a grimace or a wisp of hair costs little
SAMPLE = lattice(2)
FEWEST_SURVIVORS = 5  # normalising over a handful of people says little about any of them

# The regions that each variant aligns, one by one. The profile alone aligns none.
REGIONS = {"union": (RIGID,), "a": (A,), "b": (B,), "sum": (A, B), "profile": ()}


@dataclass(frozen=True, eq=False)
class Probe:
    profile: Floats
    """(count, 2): the stable part."""
    regions: tuple[Floats, ...]
    """Each (count, 3)."""
    noise: float


class ProfileIcp:
    """Only the paper's own variant, `union`, rejects. The others compare every template."""

    def __init__(self, roster: Roster, variant: str = "union") -> None:
        self._rejects = variant == "union"
        measure = "union" if variant == "no-rejection" else variant
        self._roster, self._target = roster, targets(roster, BLUR)
        self._regions = [region & SAMPLE for region in REGIONS[measure]]
        self._whole = sum(map(area, self._regions)) or len(central_profile(reference(), STABLE))
        self._profiles: Floats | None = None
        self._lock = Lock()
        scale = scale_for(Method.PROFILE_ICP, measure)
        self._scorer = Scorer(scale, roster, self.describe, self.agreement)

    def describe(self, surface: Surface) -> Probe:
        skin = Skin.of(surface, BLUR)
        regions = tuple(skin.surface.points(region) for region in self._regions)
        return Probe(central_profile(skin.surface, STABLE), regions, skin.noise)

    def shortlist(self, probe: Probe) -> Shortlist:
        count = len(self._roster)
        if not self._rejects:
            return Shortlist(np.arange(count), np.zeros(count))
        distances, _ = lts_hausdorff(probe.profile, self._gallery_profiles())
        kept = Shortlist(survivors(distances), -distances)
        return Shortlist(kept.widened(FEWEST_SURVIVORS), kept.nearness)

    def compare(self, probe: Probe, row: int, thresholds: Thresholds) -> float:
        return self._scorer.score(self.agreement(probe, row))

    def agreement(self, probe: Probe, row: int) -> Agreement:
        """The misfit is the mean clipped distance in mm, summed over the regions."""
        target = self._target(row)
        noise = math.hypot(probe.noise, target.noise)
        if not probe.regions:
            (distance,), (paired,) = lts_hausdorff(probe.profile, target.profile[None])
            return Agreement(distance, paired / self._whole, noise)
        gaps = [align(part, target.planes, Pose(), TOLERANCES).matched for part in probe.regions]
        if not all(map(len, gaps)):
            return Agreement(math.inf, 0.0, noise)
        distance = sum(float(np.minimum(np.abs(gap), CLIP).mean()) for gap in gaps)
        return Agreement(distance, sum(map(len, gaps)) / self._whole, noise)

    def _gallery_profiles(self) -> Floats:
        """(templates, ROWS), made on the first search. A 1:1 check never needs them."""
        with self._lock:
            if self._profiles is None:
                profiles = [self._target(row).profile for row in range(len(self._roster))]
                self._profiles = np.array(profiles, np.float32).reshape(-1, ROWS)
            return self._profiles
