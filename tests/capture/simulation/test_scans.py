import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from terminal.capture.simulation.decoys import DECOYS
from terminal.capture.simulation.raster import orientation
from terminal.capture.simulation.scans import render_decoy, render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.scan import Cloud

CLEAN = SENSORS["vivid"].noiseless()


def cut(whole, window):
    """The part of a whole frame that a windowed frame shows."""
    top, left = round(whole.lens.cy - window.lens.cy), round(whole.lens.cx - window.lens.cx)
    return whole.depth[top:, left:][: window.depth.shape[0], : window.depth.shape[1]]


@pytest.mark.parametrize("sensor", SENSORS.values(), ids=SENSORS)
def test_every_sensor_sees_the_nose_where_it_is_labelled(population, sensor):
    rendering = render_scan(population, sensor, 100, 0, 1)
    assert np.linalg.norm(rendering.points() - rendering.nose, axis=1).min() < 5
    data = rendering.scan.data
    if sensor.stripe:
        assert isinstance(data, Cloud)
        assert data.points.dtype == np.float32
        return
    assert [frame.time for frame in data] == pytest.approx(np.arange(sensor.frames) / 30)
    for frame in data:
        assert frame.depth.dtype == np.float32
        assert frame.depth.flags.c_contiguous
        assert np.isfinite(frame.depth).all()
        assert frame.depth.min() >= 0


@pytest.mark.parametrize("name", ["vivid", "d435", "kinect"])
def test_a_window_has_the_surface_noise_and_holes_of_the_whole_frame(population, name):
    def frame(sensor, whole):
        return render_scan(population, sensor, 100, 1, 0, frames=1, whole=whole).frames[0]

    def faults(depth):
        # From pixel to pixel, because each draw has its own smooth shear and scale error.
        error = (depth - truth)[near & (depth > 0)]
        return np.median(abs(np.diff(error))), (depth[near] == 0).mean()

    sensor = SENSORS[name]
    window = frame(sensor.noiseless(), whole=False)
    truth = window.depth
    near = (truth > 0) & (truth < truth[truth > 0].min() + 80)
    assert np.quantile(abs(cut(frame(sensor.noiseless(), True), window) - truth)[near], 0.99) < 0.01
    noise, holes = faults(frame(sensor, whole=False).depth)
    whole_noise, whole_holes = faults(cut(frame(sensor, whole=True), window))
    assert noise == pytest.approx(whole_noise, rel=0.08)
    assert holes == pytest.approx(whole_holes, abs=0.04)


def test_a_seed_gives_the_same_face_on_each_sensor(population):
    def face(name, person):
        rendering = render_scan(population, SENSORS[name].noiseless(), 100, person, 0, frames=1)
        return (rendering.points() - rendering.nose) @ orientation(rendering.angles)

    def gap(sparse, dense):
        sparse = sparse[np.linalg.norm(sparse, axis=1) < 45][::4]
        dense = dense[np.linalg.norm(dense, axis=1) < 55]
        return np.median([np.linalg.norm(dense - point, axis=1).min() for point in sparse])

    assert gap(face("kinect", 2), face("vivid", 2)) < 0.5 < gap(face("kinect", 3), face("vivid", 2))


def test_a_forced_yaw_puts_the_head_behind_and_to_the_left_of_its_nose(population):
    rendering = render_scan(population, CLEAN, 100, 0, 1, yaw=30, expression="puff")
    assert (rendering.angles[0], rendering.expression) == (30, "puff")
    points = rendering.points() - rendering.nose
    assert np.median(points[abs(points[:, 1]) < 30, 0]) < -30


@pytest.mark.parametrize("cover", ["hand", "mask"])
def test_a_cover_hides_the_mouth_and_leaves_the_eyes(population, cover):
    bare, covered = (render_scan(population, CLEAN, 100, 0, 0, cover=c) for c in (None, cover))
    x, y, _ = np.moveaxis((bare.grid() - bare.nose) @ orientation(bare.angles), -1, 0)
    nearer = bare.frames[0].depth - covered.frames[0].depth
    assert (nearer[(abs(x) < 22) & (abs(y + 40) < 8)] > 1).mean() > 0.95
    assert abs(nearer[(abs(x) < 45) & (abs(y - 45) < 12)]).max() == 0


@pytest.mark.parametrize("kind", DECOYS)
def test_a_decoy_stands_where_a_face_would(population, kind):
    rendering = render_decoy(population, SENSORS["d435"], 100, kind, 0, frames=1)
    near = np.linalg.norm(rendering.points() - rendering.nose, axis=1) < 60
    assert near.any() == (kind != "empty")


def test_threads_get_the_same_pixels_for_the_same_arguments(population):
    def depth(scan):
        return render_scan(population, SENSORS["kinect"], 100, 0, scan).frames[-1].depth.tobytes()

    with ThreadPoolExecutor(2) as pool:
        first, again, other = pool.map(depth, [1, 1, 2])
    assert first == again != other


def test_the_manuals_examples_run(capsys):
    manual = (Path(__file__).parents[3] / "docs/simulator.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "p00003/scan01" in printed
    assert "an empty room" in printed
