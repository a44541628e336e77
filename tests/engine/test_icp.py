import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.icp import apart, displacement, ours, resampled, with_open3d
from terminal.engine.icp import UNMATCHED, align, tangent_planes
from terminal.engine.pose import Pose
from terminal.engine.reference import reference
from terminal.engine.surface import Surface, X, Y

TOLERANCES = (15.0, 10.0, 8.0, 6.0, 4.0, 3.0, 2.0, 2.0, 2.0, 2.0)
seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def planes():
    return tangent_planes(reference())


@given(seeds, st.floats(0, 8), st.floats(0, 5))
def test_a_known_pose_is_recovered(planes, seed, turn, shift):
    rng = np.random.default_rng(seed)
    truth, moved = resampled(reference(), rng, noise=0), displacement(rng, turn, shift)
    found = align(moved.apply(truth), planes, Pose(), TOLERANCES).pose
    assert (found @ moved).turn() < 0.1
    assert apart((found @ moved).apply(truth), truth) < 0.1
    assert found.rotation @ found.rotation.T == pytest.approx(np.eye(3), abs=1e-9)


@given(seeds)
def test_stray_points_do_not_pull_the_pose(planes, seed):
    rng = np.random.default_rng(seed)
    truth = resampled(reference(), rng)
    seen = truth.copy()
    seen[::5, 2] -= rng.uniform(5, 30, len(seen[::5]))
    moved = displacement(rng)
    found = align(moved.apply(seen), planes, Pose(), TOLERANCES).pose
    assert apart((found @ moved).apply(truth), truth) < 0.3


@pytest.mark.parametrize("seed", range(5))
def test_the_pose_is_the_one_that_open3d_finds(seed):
    rng = np.random.default_rng(seed)
    truth = resampled(reference(), rng)
    start = displacement(rng).apply(truth)
    mine, theirs = (library(reference())(start)().apply(start) for library in (ours, with_open3d))
    assert apart(start, truth) > 2
    assert apart(mine, theirs) < 0.1


def test_the_start_is_used_and_left_as_it_was(planes):
    rng = np.random.default_rng(0)
    truth, moved = resampled(reference(), rng, noise=0), displacement(rng, 90, 500)
    start = moved.inverse()
    found = align(moved.apply(truth), planes, start, TOLERANCES).pose
    assert apart((found @ moved).apply(truth), truth) < 0.1
    assert np.array_equal(start.shift, moved.inverse().shift)


def test_distances_are_signed_and_square_to_the_surface():
    slope = tangent_planes(Surface(0.75 * X, np.ones_like(X)))
    points = np.array([[0, 0, -5], [4, 9, 8], [500, 0, 0], [0, -1e9, 0]], np.float32)
    alignment = align(points, slope, Pose(), ())
    assert alignment.distances == pytest.approx([-4, 4, UNMATCHED, UNMATCHED], abs=1e-4)
    assert len(alignment.matched) == 2


def test_a_flat_target_fixes_depth_and_leaves_the_rest_alone():
    flat = Surface(np.zeros_like(X), np.ones_like(X))
    points = flat.points(np.hypot(X, Y) < 30) + np.float32([0, 0, 2])
    pose = align(points, tangent_planes(flat), Pose(), TOLERANCES).pose
    assert pose.shift == pytest.approx([0, 0, -2], abs=1e-3)
    assert pose.turn() < 0.01


@pytest.mark.parametrize("count", [0, 50])
def test_nothing_to_match_moves_nothing(count):
    nothing = tangent_planes(Surface(np.zeros_like(X), np.zeros_like(X)))
    alignment = align(reference().points()[:count], nothing, Pose(), TOLERANCES)
    assert alignment.pose.turn() == 0
    assert not alignment.pose.shift.any()
    assert not len(alignment.matched)
