import math
from dataclasses import replace
from itertools import islice
from threading import Thread

import numpy as np
import pytest

from terminal.capture.simulation import acts, camera
from terminal.capture.simulation.camera import WALK, SimulatedCamera
from terminal.capture.simulation.raster import Canvas, orientation
from terminal.capture.simulation.room import WALL
from terminal.capture.simulation.sensors import SENSORS
from terminal.capture.source import open_source

# The D435's view in few pixels, for tests of what happens rather than of how it looks
SMALL = replace(SENSORS["d435"], width=106, height=60, focal=53).noiseless()


def figures_in(act):
    source = SimulatedCamera([act], sensor=SMALL)
    return [source.figures for _ in source.frames()]


def test_it_films_like_a_d435_and_ends_with_its_script():
    source = SimulatedCamera([acts.empty_room(0.1), replace(acts.visit(0, 0.1), walks=False)])
    frames = list(source.frames())
    assert [frame.time for frame in frames] == pytest.approx(np.arange(6) / 30)
    assert {(f.depth.shape, f.depth.dtype.name) for f in frames} == {((480, 848), "float32")}
    assert frames[0].depth[frames[0].depth > 0].min() > 1500
    (x, y, z), lens = source.figures[0].nose, frames[-1].lens
    row, column = round(y / z * lens.fy + lens.cy), round(x / z * lens.fx + lens.cx)
    assert frames[-1].depth[row, column] == pytest.approx(z, abs=5)


def test_a_visitor_walks_up_sways_a_little_and_turns_to_leave():
    figures = [figure for (figure,) in figures_in(acts.visit(0, seconds=1))]
    noses, stay = np.array([figure.nose for figure in figures]), slice(WALK, -WALK)
    assert len(figures) == 2 * WALK + 30
    assert noses[stay, 2].max() < 450 < 1200 < min(noses[0, 2], noses[-1, 2])
    assert 2 < np.ptp(noses[stay], axis=0).max() < 25
    assert np.linalg.norm(np.diff(noses, axis=0), axis=1).max() < 150
    assert figures[-1].angles[0] > 80


def test_nobody_is_cut_off_by_the_window_that_is_rendered():
    source = SimulatedCamera([acts.passer_by(0, 1, seconds=0.1)], sensor=SMALL)
    for frame in islice(source.frames(), 0, None, 3):
        canvas = Canvas(SMALL.window(), WALL)
        for figure in source.figures:
            canvas.draw(figure.mesh, orientation(figure.angles), figure.nose)
            canvas.draw_torso(figure.nose)
        assert np.allclose(frame.depth, canvas.depth, atol=0.01)


def test_an_enrolment_turns_each_way_smoothly_and_starts_again():
    act = acts.enrolment(0)
    angles = np.array([act.cast(time)[0].angles[:2] for time in np.arange(390) / 30])
    assert angles.min(0) == pytest.approx([-15, -15])
    assert angles.max(0) == pytest.approx([15, 15])
    assert abs(np.diff(angles, axis=0)).max() < 2.5
    assert np.allclose(angles[:195], angles[195:])


def test_a_swap_changes_the_face_once_with_no_frame_between():
    figures = [f for (f,) in figures_in(replace(acts.swap(0, 1, 0.1, then=0.1), walks=False))]
    assert [figure.mesh is figures[0].mesh for figure in figures] == [True] * 3 + [False] * 3
    assert np.linalg.norm(figures[3].nose - figures[2].nose) < 3


def test_a_pair_are_both_in_range_and_a_passer_by_is_not():
    def distances(act):
        return [figure.nose[2] for figure in figures_in(replace(act, walks=False))[0]]

    assert [d < 600 for d in distances(acts.pair(0, 1, 0.01))] == [True, True]
    assert [d < 600 for d in distances(acts.passer_by(0, 1, 0.01))] == [True, False]
    assert [d < 600 for d in distances(acts.decoy("ball", 0.01))] == [True]


def test_another_thread_can_send_a_visitor_and_dismiss_them():
    source, visit = SimulatedCamera(idle=acts.waiting(), sensor=SMALL), acts.visit(0, math.inf)
    frames = source.frames()

    def act_after(count):
        list(islice(frames, count))
        return source.act

    assert act_after(10).label == "an empty room"
    sender = Thread(target=source.play, args=[visit])
    sender.start()
    sender.join()
    assert act_after(4) is visit
    assert act_after(WALK + 10) is visit
    source.dismiss()
    assert act_after(WALK) is visit
    assert act_after(1).label == "an empty room"


def test_the_same_seed_gives_the_same_film():
    def last(seed):
        script = [replace(acts.visit(acts.Visitor(0, "smile", "hand"), 0.1), walks=False)]
        return list(SimulatedCamera(script, sensor=SMALL, seed=seed).frames())[-1].depth.tobytes()

    assert last(1) == last(1) != last(2)


def test_the_simulated_source_waits_for_each_frames_time_and_opens_no_door(monkeypatch):
    class Clock:
        now = 100.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(camera, "time", clock := Clock())
    source = open_source("simulated")
    assert (source.name, source.live) == ("simulated", False)
    assert [clock.now - f.time for f in islice(source.frames(), 4)] == pytest.approx([100] * 4)
