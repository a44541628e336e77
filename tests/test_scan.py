import numpy as np
import pytest

from terminal.scan import Cloud, Frame, InputError, Lens

LENS = Lens(100, 100, 1, 1)


def test_a_frame_takes_any_array_and_any_mark_for_a_hole():
    given = np.array([[500, np.nan], [np.inf, -np.inf]], order="F")
    depth = Frame(given, LENS).depth
    assert depth.tolist() == [[500, 0], [0, 0]] and np.isnan(given[0, 1])
    assert depth.dtype == np.float32 and depth.flags.c_contiguous


def test_a_cloud_drops_points_that_were_not_measured():
    points = Cloud(np.array([[1, 2, 3], [np.nan, 0, 0], [0, 0, np.inf]])).points
    assert points.tolist() == [[1, 2, 3]] and points.dtype == np.float32


def test_an_array_of_the_wrong_shape_is_refused():
    with pytest.raises(InputError, match="rows, columns"):
        Frame(np.ones((4, 4, 3)), LENS)
    with pytest.raises(InputError, match="count, 3"):
        Cloud(np.ones((3, 10)))
