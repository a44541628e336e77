import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from terminal.engine.pose import Pose, turned

angles = st.tuples(st.floats(-170, 170), st.floats(-80, 80), st.floats(-170, 170))
shifts = st.tuples(*[st.floats(-2000, 2000)] * 3).map(np.array)
POINTS = np.random.default_rng(0).normal(0, 100, (20, 3)).astype(np.float32)


@given(angles)
def test_a_pose_has_the_angles_that_it_was_made_from(given_angles):
    assert np.allclose(turned(*given_angles).angles(), given_angles, atol=1e-6)


@given(angles, shifts, angles, shifts)
def test_poses_compose_and_invert(turn, shift, other_turn, other_shift):
    one, other = (
        Pose(turned(*turn).rotation, shift),
        Pose(turned(*other_turn).rotation, other_shift),
    )
    moved = (one @ other).apply(POINTS)
    assert np.allclose(moved, one.apply(other.apply(POINTS)), atol=0.01)
    assert np.allclose((one @ other).inverse().apply(moved), POINTS, atol=0.01)
