import os
import signal
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from terminal.capture.realsense import live
from terminal.capture.realsense.messages import Mode
from terminal.capture.realsense.models import nearest_mode
from terminal.capture.source import Outage, open_source
from terminal.scan import Frame, Lens

D435 = {"model": "D435", "serial": "435"}
D405 = {"model": "D405", "serial": "405", "unit": 0.0001}
MODES = [[1280, 720, 30], [848, 480, 90], [848, 480, 30], [640, 480, 30]]


def next_frame(stream):
    return next(item for item in islice(stream, 20) if isinstance(item, Frame))


def next_fault(stream):
    return next(i for i in islice(stream, 2000) if isinstance(i, Outage) and not i.starting)


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize(("camera", "unit"), [(D435, 1.0), (D405, 0.1)])
def test_the_depth_unit_and_the_lens_come_from_the_device(bench, camera, unit):
    bench.plug(camera)
    frame = next_frame(bench.watch())
    assert frame.lens == Lens(64.5, 65, 32, 24)
    assert (frame.depth.shape, frame.depth.dtype) == ((48, 64), np.float32)
    np.testing.assert_allclose(np.diff(frame.depth), unit, rtol=1e-3)
    assert frame.depth[0, 0] >= 5030 * unit, "the first second is dropped"


@pytest.mark.parametrize(
    ("model", "mode", "preset"),
    [
        ("D415", Mode(1280, 720, 30), "medium_density"),
        ("D455", Mode(848, 480, 30), "high_density"),
    ],
)
def test_each_model_gets_its_mode_and_preset(bench, model, mode, preset):
    bench.plug({"model": model, "modes": MODES})
    assert next_frame(bench.watch()).depth.shape == (mode.height, mode.width)
    assert (bench.source.camera.mode, bench.source.camera.preset) == (mode, preset)


def test_a_slow_link_gives_up_pixels_before_frames():
    usb2 = [Mode(1280, 720, 6), Mode(848, 480, 10), Mode(640, 480, 15), Mode(640, 480, 30)]
    assert nearest_mode(Mode(1280, 720, 30), usb2) == Mode(640, 480, 30)


def test_a_serial_chooses_the_camera_and_no_other_stands_in(bench):
    bench.plug(D435, D405)
    assert next_frame(bench.watch("405")).depth.max() < 1000
    assert "serial 9; those attached: 405, 435" in next_fault(bench.watch("9")).reason
    assert "several RealSense cameras (405, 435)" in next_fault(bench.watch()).reason


def test_a_missing_camera_is_reported_with_what_to_check():
    pytest.importorskip("pyrealsense2")
    stream = open_source("realsense:000").frames()
    assert "no RealSense camera" in next_fault(stream).reason
    stream.close()


def test_capture_begins_when_a_camera_is_plugged_in(bench):
    bench.plug()
    stream = bench.watch()
    assert "check its cable" in next_fault(stream).reason
    bench.plug(D435)
    assert next_frame(stream).depth.all()


def test_a_slow_reader_gets_the_newest_frame(bench):
    bench.plug(D435)
    stream = bench.watch()
    first = next_frame(stream)
    time.sleep(0.8)
    later = next_frame(stream)
    assert later.time - first.time > 0.3
    assert later.depth[0, 0] - first.depth[0, 0] > 5


def test_an_unplugged_camera_leaves_no_stale_frame_and_is_found_again(bench):
    bench.plug(D435)
    stream = bench.watch()
    before = next_frame(stream)
    time.sleep(0.05)
    bench.plug()
    time.sleep(live.STALE_SECONDS + 0.3)
    assert isinstance(next(stream), Outage)
    assert any("no RealSense camera found" in outage.reason for outage in islice(stream, 10))
    bench.plug(D405)
    after = next_frame(stream)
    assert bench.source.camera.serial == "405"
    assert after.time > before.time


def test_a_hung_driver_is_killed_and_replaced(bench):
    bench.plug(D435)
    stream = bench.watch()
    next_frame(stream)
    hung = bench.pid
    bench.plug(D435, hang=True)
    assert next_fault(stream) == live.HUNG
    bench.plug(D435)
    next_frame(stream)
    assert bench.pid != hung
    assert not running(hung)


def test_a_crashed_driver_is_replaced(bench):
    bench.plug(D435)
    stream = bench.watch()
    next_frame(stream)
    os.kill(bench.pid, signal.SIGKILL)
    assert next_fault(stream) == live.CRASHED
    assert next_frame(stream).depth.all()


def test_closing_the_stream_ends_the_driver(bench):
    bench.plug(D435)
    stream = bench.watch()
    next_frame(stream)
    assert running(bench.pid)
    stream.close()
    assert not running(bench.pid)


def test_the_driver_ends_when_its_parent_is_killed(bench):
    bench.plug(D435)
    parent = f"""
import os
from terminal.capture.realsense.live import RealSense
from terminal.capture.source import unbroken
for frame in unbroken(RealSense("", {bench.child!r})):
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", parent]).returncode == -signal.SIGKILL
    for _ in range(200):
        if not running(bench.pid):
            return
        time.sleep(0.05)
    pytest.fail("the driver outlived its parent")
