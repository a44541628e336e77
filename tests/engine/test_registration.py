from dataclasses import replace

import numpy as np
import pytest

from terminal.capture.simulation.decoys import DECOYS
from terminal.capture.simulation.scans import render_decoy
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.geometry import misfit
from terminal.engine.pose import turned
from terminal.engine.registration import NoFaceError, register
from terminal.scan import Cloud, Frame, Lens, Scan
from tests.engine.sitters import SEED, population, rendering, surface


@pytest.mark.parametrize("sensor", SENSORS)
@pytest.mark.parametrize("person", range(3))
def test_the_nose_is_found_on_every_sensor(sensor, person):
    truth = rendering(person, 1, sensor)
    off = register(truth.scan).nose - truth.nose
    assert np.hypot(*off[:2]) < 6
    assert abs(off[2]) < 6 + 0.01 * truth.nose[2]  # the sensor's own error of scale


@pytest.mark.parametrize("yaw", [-30, 30])
def test_a_turned_head_gives_its_yaw_and_the_same_surface(yaw):
    face = register(rendering(0, 1, yaw=yaw, pose=0.2).scan)
    assert face.angles[0] == pytest.approx(yaw, abs=4)
    assert misfit(face.surface, surface(0))[0] < 0.6 * misfit(face.surface, surface(1))[0]


@pytest.mark.parametrize("turn", [(0, 0, 0), (180, 0, 0), (180, 0, 180), (90, 0, 0), (0, 90, 0)])
def test_a_cloud_gives_the_same_face_whichever_way_it_looks(turn):
    truth, pose = rendering(0), turned(*turn)
    points = np.random.default_rng(0).permutation(truth.points()).astype(np.float32)
    face = register(Scan("cloud", Cloud(pose.apply(points))))
    assert np.linalg.norm(pose.rotation.T @ face.nose - register(truth.scan).nose) < 2
    assert misfit(face.surface, surface(0))[0] < 0.2


def test_more_frames_come_nearer_the_true_face():
    one, many = (surface(0, 1, "d435", frames=count) for count in (1, 12))
    assert misfit(many, surface(0))[0] < 0.85 * misfit(one, surface(0))[0]


def test_spikes_leave_no_mark():
    (frame,) = rendering(0).scan.data
    spikes = np.random.default_rng(0).choice(
        [-40, 0, 40], frame.depth.shape, p=[0.005, 0.99, 0.005]
    )
    spiked = replace(frame, depth=(frame.depth + spikes * (frame.depth > 0)).astype(np.float32))
    assert misfit(register(Scan("spiked", (spiked,))).surface, surface(0))[0] < 0.1


@pytest.mark.parametrize("kind", DECOYS)
@pytest.mark.parametrize("sensor", ["d415", "d435"])
def test_no_decoy_is_a_face(kind, sensor):
    for scan in range(3):
        with pytest.raises(NoFaceError):
            register(render_decoy(population(), SENSORS[sensor], SEED, kind, scan, frames=2).scan)


def test_a_face_hidden_from_the_nose_down_is_turned_away():
    truth = rendering(0)
    (frame,) = truth.scan.data
    hidden = frame.depth * (truth.grid()[..., 1] < truth.nose[1] - 25)
    with pytest.raises(NoFaceError):
        register(Scan("hidden", (replace(frame, depth=hidden),)))


def test_two_faces_side_by_side_are_turned_away():
    (frame,) = rendering(0).scan.data
    both = replace(frame, depth=np.hstack([frame.depth, frame.depth]))
    with pytest.raises(NoFaceError, match="more than one face"):
        register(Scan("two", (both,)))


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (120, 160)])
@pytest.mark.parametrize("highest", [0, 1, 900, 60_000])
def test_noise_of_any_size_holds_no_face(shape, highest):
    depth = np.random.default_rng(0).uniform(0, highest, shape).astype(np.float32)
    points = np.resize(depth, (depth.size // 3, 3))
    for data in ((Frame(depth, Lens(200, 200, 80, 60)),), Cloud(points)):
        with pytest.raises(NoFaceError):
            register(Scan("noise", data))
