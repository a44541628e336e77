"""Why the last visit went as it did. It holds a visitor's face, so it never leaves memory."""

from dataclasses import dataclass

import numpy as np

from terminal.engine.decision import Thresholds
from terminal.engine.icp import UNMATCHED, align, tangent_planes
from terminal.engine.pose import Pose
from terminal.engine.profile import central_profile
from terminal.engine.regions import RIGID
from terminal.engine.surface import Surface
from terminal.gallery.people import Person
from terminal.gallery.recogniser import Candidate
from terminal.kiosk.view import Outcome
from terminal.scan import Floats

TOLERANCES = (8.0, 5.0, 4.0, 3.0, 3.0)


@dataclass(frozen=True, eq=False)
class Comparison:
    """A visitor laid over the best candidate."""

    probe_profile: Floats
    template_profile: Floats
    """Each (count, 2): y and depth down the middle of the face, forehead first."""
    differences: Floats
    """(ROWS, COLUMNS): mm that the visitor lies behind the template, and NaN where unknown."""


@dataclass(frozen=True, eq=False)
class Explanation:
    outcome: Outcome
    thresholds: Thresholds | None = None
    candidates: tuple[Candidate, ...] = ()
    probe: Surface | None = None

    @property
    def people(self) -> list[Person]:
        """Every member whom it names."""
        named = [self.outcome.recognised, *(each.person for each in self.candidates)]
        return [person for person in named if person]

    def comparison(self) -> Comparison | None:
        """None without a face and a candidate. It takes a few milliseconds."""
        if self.probe is None or not self.candidates:
            return None
        probe, template = self.probe, self.candidates[0].template
        planes = tangent_planes(template)
        pose = align(probe.points(RIGID), planes, Pose(), TOLERANCES).pose
        distances = align(probe.points(), planes, pose, ()).distances
        differences = np.full(probe.depth.shape, np.nan, np.float32)
        differences[probe.seen] = np.where(distances < UNMATCHED, distances, np.nan)
        profile = central_profile(probe)
        moved = pose.apply(np.insert(profile, 0, 0, axis=1))[:, 1:]
        return Comparison(moved, central_profile(template), differences)
