import numpy as np
import pytest

from terminal.engine.cascade import REFLECTED, UNCONFIRMED, Cascade, Probe
from terminal.engine.choices import Level
from terminal.engine.code import encode
from terminal.engine.decision import thresholds_for
from terminal.engine.matching import Roster
from terminal.engine.model import PERSONAL, load_model
from terminal.engine.site import Site
from terminal.engine.summary import UNIT, WIDTH, nearness, summarise
from terminal.engine.surface import Surface, X
from tests.engine.sitters import surface

PEOPLE = range(12)


def roster_of(faces):
    codes = [encode(face, load_model()) for face in faces]
    summaries = np.array([summarise(code, load_model()) for code in codes])
    details = [code.detail() for code in codes]
    return Roster(np.arange(len(faces)), summaries, faces.__getitem__, details.__getitem__)


def margins(members, probes):
    """(probes, members): how far each score is above the standard level."""
    cascade, limits = (
        Cascade(load_model(), roster_of(members)),
        thresholds_for(Level.STANDARD, len(members)),
    )
    rows, described = range(len(members)), map(cascade.describe, probes)
    return (
        np.array([[cascade.compare(p, row, limits) for row in rows] for p in described])
        - limits.accept
    )


@pytest.mark.parametrize("sensor", ["vivid", "d415"])
def test_members_pass_as_themselves_and_as_nobody_else(sensor):
    found = margins(*([surface(who, scan, sensor) for who in PEOPLE] for scan in (0, 1)))
    own = np.eye(len(PEOPLE), dtype=bool)
    assert (found[own] > 0).sum() >= len(PEOPLE) - 1
    assert found[~own].max() < 0


@pytest.mark.parametrize("size", [1, 2, 6])
def test_look_alikes_do_not_pass_for_each_other_in_a_small_gallery(size):
    members, probes = ([surface(who, scan, spread=0.5) for who in PEOPLE] for scan in (0, 1))
    found = np.hstack([margins(members[i : i + size], probes) for i in PEOPLE[::size]])
    own = np.eye(len(PEOPLE), dtype=bool)
    assert found[~own].max() < 0
    assert (found[own] > 0).mean() > 0.5


def test_a_site_learns_how_alike_its_people_are():
    wide, narrow = (
        Site(roster_of([surface(who, 0, spread=spread) for who in PEOPLE]), load_model()).variety
        for spread in (1.0, 0.5)
    )
    assert narrow < 0.3 < 0.5 < wide


def test_a_matching_code_is_not_enough_without_agreement_in_millimetres():
    face, limits = surface(0), thresholds_for(Level.CONVENIENT, 1)
    cascade, code = Cascade(load_model(), roster_of([face])), encode(face, load_model())
    ridged = Surface(face.depth + 4 * np.sin(X / 8) * face.seen, face.trust)
    assert cascade.compare(Probe(face, code), 0, limits) > limits.accept
    assert cascade.compare(Probe(ridged, code), 0, limits) == UNCONFIRMED < limits.accept


def test_the_true_match_is_nearest_among_twenty_thousand():
    model, rng = load_model(), np.random.default_rng(0)
    summaries = np.zeros((20_000, WIDTH), np.int16)
    summaries[:, :PERSONAL] = rng.normal(
        0, UNIT * model.between[:PERSONAL] ** 0.5, (20_000, PERSONAL)
    )
    summaries[PEOPLE] = roster_of([surface(who) for who in PEOPLE]).summaries
    nearest = [
        nearness(encode(surface(who, 1), model), summaries, model).argmax() for who in PEOPLE
    ]
    assert nearest == list(PEOPLE)


def test_a_scan_in_left_handed_axes_is_the_same_person():
    faces = [surface(who, 1) for who in PEOPLE]
    found = margins([surface(who) for who in PEOPLE], [face.mirrored() for face in faces])
    plain = margins([surface(who) for who in PEOPLE], faces)
    assert (np.diag(found) > np.diag(plain) - REFLECTED - 0.5).all()


def test_a_hand_over_the_mouth_leaves_members_recognisable_and_lets_nobody_else_in():
    found = margins(
        [surface(who) for who in PEOPLE], [surface(who, 1, cover="hand") for who in PEOPLE]
    )
    own = np.eye(len(PEOPLE), dtype=bool)
    assert (found[own] > 0).sum() >= 8
    assert found[~own].max() < 0
