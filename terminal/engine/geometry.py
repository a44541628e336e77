"""Whether two faces agree in millimetres, by a measure that owes nothing to the shape model."""

import numpy as np

from terminal.engine.icp import align, tangent_planes
from terminal.engine.patches import Patches
from terminal.engine.pose import Pose
from terminal.engine.regions import RIGID
from terminal.engine.surface import Surface

TOLERANCES = (8.0, 5.0, 4.0, 4.0, 4.0)
SAMPLE = RIGID & (np.indices(RIGID.shape) % 2 == 0).all(axis=0)
FEWEST = 150  # points of some 800 that both faces must show
# The gap allowed, in mm. It passes over 99% of true pairs on every sensor, and half of the rest.
LIMIT, BY_NOISE, LOOSEST = 0.45, 0.9, 1.8


def agrees(probe: Surface, template: Surface) -> bool:
    gap, noise = misfit(probe, template)
    return gap < min(LIMIT + BY_NOISE * noise, LOOSEST)


def misfit(probe: Surface, template: Surface) -> tuple[float, float]:
    """The median gap over the bare, rigid part of both, and the two scans' noise, in mm."""
    ours, theirs = Patches.of(probe), Patches.of(template)
    planes = tangent_planes(template, theirs.bare().astype(np.float32), reach=2)
    gaps = align(probe.points(SAMPLE & ours.bare()), planes, Pose(), TOLERANCES).matched
    gap = float(np.median(np.abs(gaps))) if len(gaps) >= FEWEST else np.inf
    return gap, (ours.noise() + theirs.noise()) ** 0.5
