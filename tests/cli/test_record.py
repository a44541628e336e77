import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from terminal.capture.replay import Recording
from terminal.cli.main import app
from terminal.scan import InputError

pytest.importorskip("pyrealsense2")

BAG = Path(__file__).parents[1] / "capture" / "realsense" / "d405.bag"


def record(*arguments):
    return CliRunner().invoke(app, ["record", *map(str, arguments)], catch_exceptions=False)


def test_a_second_of_a_camera_s_frames_replays_the_same():
    result = record("visit", "--source", BAG, "--seconds", 0.99, "--json")
    assert json.loads(result.stdout) == {"recording": "visit", "frames": 25}
    originals = list(Recording(BAG).frames())[:25]
    for copy, original in zip(Recording("visit").frames(), originals, strict=True):
        np.testing.assert_array_equal(copy.depth, original.depth)
        assert (copy.lens, copy.time) == (original.lens, original.time)


def test_without_the_camera_nothing_is_written():
    with pytest.raises(InputError, match="no RealSense camera"):
        record("visit", "--source", "realsense:000")
    assert not Path("visit").exists()


@pytest.mark.parametrize("seconds", ["0", "-1", "nan"])
def test_the_length_must_be_positive(seconds):
    with pytest.raises(InputError, match="--seconds must be more than 0"):
        record("visit", "--seconds", seconds)
