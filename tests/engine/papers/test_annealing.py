import numpy as np
import pytest

from benchmarks.icp import apart, displacement
from terminal.engine.icp import tangent_planes
from terminal.engine.papers.annealing import COARSE, FINE, anneal
from terminal.engine.papers.interpenetration import (
    LEAST_COSINE,
    NEIGHBOURS,
    count_crossings,
    patches,
)
from terminal.engine.papers.landmarks import SECTOR_WEIGHTS, Landmarks
from terminal.engine.pose import Pose
from terminal.engine.reference import reference
from terminal.engine.regions import C, U
from terminal.engine.surface import CELL, COLUMNS, LEFT, TOP, Surface, X, Y

FACE = reference()
PLANES = tangent_planes(FACE)
(UPPER,) = patches(FACE, [U])


def sim(pose):
    crossing, paired = count_crossings(UPPER, PLANES, pose)
    return crossing / paired


@pytest.mark.parametrize("seed", range(3))
def test_sim_is_as_its_definition_says(seed):
    pose = displacement(np.random.default_rng(seed), 1.0, 0.3)
    (patch,), expected = patches(FACE, [C]), 0
    for point, normal, rises in zip(*(part.T for part in patch), strict=True):
        x, y, _ = pose.apply(point)
        *facing, offset = PLANES[round((y - TOP) / CELL) * COLUMNS + round((x - LEFT) / CELL)]
        around = point + np.column_stack([CELL * NEIGHBOURS[:, ::-1], rises])
        sides = pose.apply(around) @ facing + offset
        expected += pose.rotation @ normal @ facing > LEAST_COSINE and min(sides) < 0 < max(sides)
    crossing, paired = count_crossings(patch, PLANES, pose)
    assert paired == patch.points.shape[1]
    assert 0 < expected < paired
    assert crossing == pytest.approx(expected, abs=2)


def test_surfaces_that_lie_apart_do_not_interpenetrate():
    assert sim(Pose(shift=np.array([0, 0, 4.0]))) < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_coarse_annealing_recovers_a_known_pose(seed):
    start, points = displacement(np.random.default_rng(seed)), UPPER.points.T
    found = anneal(UPPER.thinned(200), PLANES, start, COARSE, 200)
    assert apart(found.apply(points), points) < 0.3


@pytest.mark.parametrize("seed", range(5))
def test_fine_annealing_raises_sim_and_repeats_exactly(seed):
    start = displacement(np.random.default_rng(seed), 1.0, 0.8)
    found, again = (anneal(UPPER, PLANES, start, FINE, 200) for _ in range(2))
    assert sim(found) > sim(start) + 0.1
    assert np.array_equal(found.rotation, again.rotation)
    assert np.array_equal(found.shift, again.shift)


def test_landmarks_follow_the_face():
    lowered = Surface(np.roll(FACE.depth, 2, axis=0), np.roll(FACE.trust, 2, axis=0))
    before, after = Landmarks.of(FACE), Landmarks.of(lowered)
    assert before.eye_corners[0] == pytest.approx(before.eye_corners[1] * (-1, 1), abs=1)
    assert after.nose_wings[:, 1] - before.nose_wings[:, 1] == pytest.approx([3, 3], abs=1)
    assert (after.eye_corners[:, 1] - before.eye_corners[:, 1] > 1).all()


@pytest.mark.parametrize(
    ("x", "y", "sector", "weight"),
    [(-40, -60, 0, 500), (0, -60, 1, 500), (0, -10, 4, 500), (45, -10, 5, 0), (0, 35, 7, 0)],
)
def test_the_forehead_and_nose_steer_and_the_cheeks_and_mouth_do_not(x, y, sector, weight):
    sectors = Landmarks.of(FACE).sectors()
    assert sectors.flat[np.hypot(X - x, Y - y).argmin()] == sector
    assert SECTOR_WEIGHTS[sector] == weight
    assert len(np.unique(sectors[FACE.seen])) == 9
