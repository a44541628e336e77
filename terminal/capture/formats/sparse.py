"""A cloud as sparse as a coarse mesh's vertices, made dense enough to fill a range image."""

import numpy as np

from terminal.scan import Floats

SPARSE = 4.7  # mm; a grid of 4.5 matches better as it is, and one of 5 leaves most cells empty
LONGEST = 9.0  # mm: a diagonal of a 6 mm grid. A longer gap is a hole, and stays one.
NEIGHBOURS = 8
MOST_POINTS = 50_000  # over a square metre at 5 mm, so more than a bust
PROBES = 32


def bridged(points: Floats) -> Floats:
    """(count, 3) millimetres, and if they are sparse a point midway between near neighbours."""
    if not NEIGHBOURS < len(points) <= MOST_POINTS or not SPARSE < _spacing(points) < LONGEST:
        return points
    from scipy.spatial import KDTree

    gaps, others = KDTree(points).query(points, NEIGHBOURS + 1)
    own = np.indices(np.shape(others))[0]
    near = (gaps < LONGEST) & (own < others)
    return np.concatenate([points, (points[own[near]] + points[np.asarray(others)[near]]) / 2])


def _spacing(points: Floats) -> float:
    """The usual distance to the nearest other point."""
    probes = points[:: len(points) // PROBES + 1]
    squares = (np.square(points - probe) @ np.ones(3) for probe in probes)
    return float(np.sqrt(np.median([each[each > 0].min(initial=np.inf) for each in squares])))
