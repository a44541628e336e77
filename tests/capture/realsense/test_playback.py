import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("pyrealsense2")

from terminal.capture.realsense.playback import play
from terminal.capture.replay import read_scan
from terminal.scan import InputError, Lens
from tests.capture.realsense.software_camera import SoftwareCamera

# Written by SoftwareCamera("D405", unit=0.0001).record(path, range(40)) under pyrealsense2 2.55,
# since the SDK now reads this format but no longer writes it.
BAG = Path(__file__).with_name("d405.bag")


@pytest.fixture(scope="module")
def db3(tmp_path_factory):
    path = tmp_path_factory.mktemp("recordings") / "d405.db3"
    SoftwareCamera("D405", unit=0.0001).record(path, range(40))
    return path


@pytest.fixture(params=["db3", "bag"])
def recording(request, db3):
    return db3 if request.param == "db3" else BAG


def assert_whole(frames):
    steps = 5000 + np.arange(40)[:, None] + np.arange(64)
    np.testing.assert_allclose([frame.depth[47] for frame in frames], steps / 10, rtol=1e-6)
    np.testing.assert_allclose([frame.time for frame in frames], 0.04 * np.arange(40), atol=1e-6)
    assert {frame.lens for frame in frames} == {Lens(64.5, 65, 32, 24)}


def test_every_frame_is_played_however_slow_the_reader(recording, capfd):
    assert_whole(list(play(recording)))
    frames = []
    for frame in play(recording):
        frames.append(frame)
        time.sleep(0.2 if len(frames) in (1, 37) else 0)
    assert_whole(frames)
    assert capfd.readouterr() == ("", "")


def test_capitals_and_accents_in_the_name_change_nothing(recording):
    assert_whole(list(play(shutil.copy(recording, Path(f"-Zoé 1{recording.suffix.upper()}")))))


def test_a_recording_in_millimetres_is_a_scan():
    SoftwareCamera("D435").record("visit.db3", range(3))
    assert [frame.depth[0, 0] for frame in read_scan("visit.db3").data] == [5000, 5001, 5002]


@pytest.mark.parametrize("keep", [9, 20_000, -50])
def test_a_cut_off_recording_is_an_error(recording, keep, capfd):
    cut = Path(f"cut{recording.suffix}")
    cut.write_bytes(recording.read_bytes()[:keep])
    with pytest.raises(InputError, match=f"{cut}: cut off or damaged"):
        list(play(cut))
    assert capfd.readouterr() == ("", "")


def test_a_damaged_frame_is_an_error_and_not_an_early_end(db3):
    path = shutil.copy(db3, Path("damaged.db3"))
    images = (
        "SELECT m.id FROM messages m JOIN topics t ON t.id = topic_id WHERE name LIKE '%/data%'"
    )
    with closing(sqlite3.connect(path)) as file, file:
        middle = file.execute(images).fetchall()[20]
        file.execute("UPDATE messages SET data = substr(data, 1, 100) WHERE id = ?", middle)
    with pytest.raises(InputError, match="cut off or damaged"):
        list(play(path))


def test_time_never_goes_back_when_the_camera_s_clock_does():
    SoftwareCamera().record("reset.db3", [50, 51, 1, 2])
    times = [frame.time for frame in play(Path("reset.db3"))]
    assert np.diff(times) == pytest.approx([0.04, 1 / 30, 0.04])


def test_a_recording_without_frames_says_so():
    SoftwareCamera().record("empty.db3", [])
    with pytest.raises(InputError, match=r"empty\.db3: holds no depth frames"):
        list(play(Path("empty.db3")))
