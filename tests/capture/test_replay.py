from pathlib import Path

import numpy as np
import pytest

from terminal.capture import replay
from terminal.capture.replay import Recording, read_scan
from terminal.scan import InputError
from tests.capture.formats.specimens import DEPTH, write_burst


def numbers_of(frames):
    return [int(frame.depth[0, 0]) - DEPTH[0, 0] for frame in frames]


def test_a_burst_is_its_frames_in_natural_order_at_thirty_a_second():
    burst = write_burst(Path("b"), 12)
    (burst / "depth/._0.png").write_text("left by macOS")
    scan = read_scan(burst)
    assert scan.name == "b" and numbers_of(scan.data) == list(range(12))
    assert [frame.time for frame in scan.data] == pytest.approx(np.arange(12) / 30)
    assert scan.data[0].depth.dtype == np.float32 and scan.data[0].depth.flags.c_contiguous


def test_the_depth_folder_and_one_frame_of_it_find_the_bursts_intrinsics():
    write_burst(Path("b"), depth_scale=500)
    assert len(read_scan("b/depth").data) == 3
    assert (read_scan("b/depth/0.png").data[0].depth == 2 * DEPTH).all()


def test_time_stamps_are_used_and_spare_ones_are_ignored():
    (write_burst(Path("b")) / "timestamps.txt").write_text("10.0\r\n10.5\r\n\r\n12\r\n13\r\n1")
    assert [frame.time for frame in Recording("b").frames()] == [10, 10.5, 12]


@pytest.mark.parametrize(
    ("text", "message"),
    [("0\n1\n", "2 times for 3 frames"), ("0\n2\n1\n", "line 3"), ("0\nnan\n1\n", "line 2")],
)
def test_time_stamps_that_cannot_be_right_are_refused(text, message):
    (write_burst(Path("b")) / "timestamps.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_scan("b")


def test_a_recording_decodes_each_frame_only_when_it_is_asked_for():
    (write_burst(Path("b")) / "depth/2.png").write_text("damaged")
    frames = Recording("b").frames()
    assert numbers_of([next(frames), next(frames)]) == [0, 1]
    with pytest.raises(InputError, match=r"2\.png"):
        next(frames)


def test_a_long_scan_is_thinned_evenly_and_a_recording_is_not():
    write_burst(Path("b"), 70)
    assert numbers_of(read_scan("b").data) == list(range(0, 70, 3))
    assert numbers_of(Recording("b").frames()) == list(range(70))


def test_large_frames_are_thinned_to_fit_in_memory(monkeypatch):
    monkeypatch.setattr(replay, "MAX_PIXELS_KEPT", 4 * DEPTH.size)
    assert numbers_of(read_scan(write_burst(Path("b"), 15)).data) == [0, 4, 8, 12]


def test_a_recording_too_long_for_one_scan_is_refused_before_decoding():
    Path("b/depth").mkdir(parents=True)
    for index in range(replay.MAX_FRAMES + 1):
        Path(f"b/depth/{index}.png").touch()
    with pytest.raises(InputError, match=r"limit of 900 frames.*faceterm replay"):
        read_scan("b")


def test_a_folder_without_frames_and_a_cloud_are_no_recordings():
    Path("a.ply").write_text("ply")
    for path, message in (".", r"no depth/\*\.png"), ("a.ply", "not a recording"):
        with pytest.raises(InputError, match=message):
            next(Recording(path).frames())
