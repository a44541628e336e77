from dataclasses import replace

import numpy as np
import pytest

from terminal.capture.simulation import acts
from terminal.engine.pose import turned
from terminal.kiosk.placement import advice
from terminal.kiosk.view import Guidance
from terminal.scan import Lens
from tests.kiosk.footage import FIRST, film, standing

D435, D415 = Lens(425, 425, 424, 240), Lens(930, 930, 640, 360)


@pytest.mark.parametrize(
    ("lens", "nose", "yaw", "expected"),
    [
        (D435, (0, 0, 400), 10, None),
        (D415, (0, 0, 400), 10, Guidance.FURTHER),
        (D435, (0, 0, 700), 0, Guidance.CLOSER),
        (D415, (0, 0, 700), 0, None),
        (D435, (150, 0, 450), 0, Guidance.RIGHT),  # the camera's right is the visitor's left
        (D435, (-150, 0, 450), 0, Guidance.LEFT),
        (D435, (0, 150, 450), 0, Guidance.UP),
        (D435, (0, 0, 450), -28, Guidance.STRAIGHT),
    ],
)
def test_advice_leads_to_the_middle_of_this_camera_s_range(lens, nose, yaw, expected):
    assert advice(replace(turned(yaw), shift=np.array(nose)), lens) is expected


def test_the_picture_is_a_mirror_with_the_head_where_its_oval_is(door):
    door.show(standing(FIRST, 2, offset=(110, 0, 0)))
    view = door.kiosk.view()
    depth, face = view.picture.depth, view.picture.face
    assert view.guidance is Guidance.RIGHT
    assert face.x < view.picture.guide.x - 0.2
    nose = depth[round((face.y + 0.06) * len(depth)), round(face.x * len(depth))]
    assert nose == pytest.approx(view.picture.distance, abs=10)
    assert not depth[:20, -20:].any()


def test_a_head_too_far_off_to_make_out_is_asked_to_come_closer(door):
    door.show(film(acts.Act("far", 0.2, lambda _: [acts.Stance("ball", (0, 0, 500))])))
    assert door.kiosk.view().guidance is Guidance.CLOSER


def test_advice_does_not_bar_a_face_that_can_be_recognised(door):
    assert door.show(standing(FIRST, 24, offset=(110, 0, 0))) == ["first"]
    assert not door.kiosk.view().placed
