import numpy as np
import pytest

from terminal import Consent, Gallery, Recogniser, read_scan, register

PEOPLE = [f"k0{number}" for number in range(1, 7)]
NOSES = {
    "kinect-room/01.png": (55, 64, 573),
    "james/james.obj": (-10.6, -30.8, 38.4),
    "meshmonk/DemoFace_10K.obj": (13.5, 27.6, 120.0),
    "lee/head.ply": (0, 0, 0),
}


@pytest.mark.parametrize("name", NOSES)
def test_the_nose_is_found(shared, name):
    assert np.linalg.norm(register(read_scan(shared / "data/real" / name)).nose - NOSES[name]) < 10


def test_members_get_in_and_nobody_else(shared):
    real, members = shared / "data/real", PEOPLE[1:]
    with Gallery.in_memory() as gallery:
        recogniser = Recogniser(gallery)
        for who in members:
            recogniser.enrol(who, read_scan(real / "kinect" / who / "front"), Consent("a", "test"))
        for who in PEOPLE:
            person = recogniser.identify(read_scan(real / "kinect" / who / "left")).person
            assert (person and person.name) == (who if who in members else None)
        assert recogniser.identify(read_scan(real / "pcl/person.pcd")).person is None
