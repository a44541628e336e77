import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terminal.engine.papers.hausdorff import UNSEEN, lts_hausdorff, profile_by_row, survivors
from terminal.engine.profile import central_profile
from terminal.engine.reference import reference
from terminal.engine.regions import STABLE

PROFILE, GALLERY = central_profile(reference(), STABLE), profile_by_row(reference())[None]


def distance(points):
    return lts_hausdorff(points.astype(np.float32), GALLERY)[0][0]


@given(st.floats(-4, 4), st.floats(-1, 1), st.floats(-5, 5))
def test_a_moved_profile_comes_back_onto_itself(degrees, down, back):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    assert distance(PROFILE @ [[cos, sin], [-sin, cos]] + (down, back)) < 0.1


@pytest.mark.parametrize(("every", "ignored"), [(12, True), (4, False)])
def test_only_the_worst_tenth_is_trimmed(every, ignored):
    spiked = PROFILE.copy()
    spiked[3::every, 1] -= 10
    assert (distance(spiked) < 0.02) == ignored


def test_a_profile_that_is_mostly_unseen_has_no_distance():
    assert distance(PROFILE[:8]) == distance(PROFILE[:0]) == UNSEEN


@pytest.mark.parametrize(
    ("distances", "kept"),
    [
        ([11, 1, 3.9, 4.1], [1, 2]),
        ([5], [0]),
        ([2, 2], [0, 1]),
        ([1, UNSEEN, 2], [0, 1]),
        ([UNSEEN], [0]),
        ([], []),
    ],
)
def test_rejection_keeps_the_nearest_three_tenths_and_what_it_could_not_judge(distances, kept):
    assert survivors(np.array(distances, float)).tolist() == kept
