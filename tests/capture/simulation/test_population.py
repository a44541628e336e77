from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from terminal.capture.simulation.heads import EXPRESSIONS
from terminal.capture.simulation.meshes import vertex_normals
from terminal.capture.simulation.population import load_population, member
from terminal.scan import InputError


def shapes(population, seed=100, count=12):
    return [member(population, seed, i, np.float32).shape.astype(float) for i in range(count)]


def upper_face_rms(population):
    """The median distance between two people's surfaces, after rigid alignment."""
    x, y, z = population.mean.T
    face = (abs(x) < 50) & (y > -5) & (y < 80) & (z > -70)
    people, distances = shapes(population), []
    for first, second in zip(people[::2], people[1::2], strict=True):
        target, points = first[face] - first[face].mean(0), second[face] - second[face].mean(0)
        points = Rotation.align_vectors(target, points)[0].apply(points)
        nearest = KDTree(target).query(points)[1]
        normals = vertex_normals(first, population.triangles)[face][nearest]
        distances.append(((points - target[nearest]) * normals).sum(1).std())
    return np.median(distances)


def test_procedural_people_differ_as_much_as_real_ones(population):
    assert 1.5 < upper_face_rms(population) < 2.5


def test_procedural_people_differ_in_many_independent_ways(population):
    modes = population.identity[:, ::7].reshape(len(population.identity), -1)
    strengths = np.linalg.svd(modes, compute_uv=False)
    assert (strengths > strengths[0] / 300).sum() > 100


def test_procedural_heads_have_adult_proportions(population):
    for shape in shapes(population):
        left, right = (shape[eye].mean(0) for eye in population.eyes)
        nose = shape[population.nose_tip]
        assert 50 < right[0] - left[0] < 78
        assert 22 < left[1] - nose[1] < 48
        assert 20 < nose[2] - left[2] < 48


def test_procedural_heads_can_make_every_part_of_every_expression(population):
    actions = {name.split("_")[0] for name in population.expression_names}
    assert actions == {action for recipe in EXPRESSIONS.values() for action in recipe}
    assert np.linalg.norm(population.expression, axis=2).max(1).min() > 1.5


def test_a_narrow_population_gathers_round_its_familys_ancestor(population):
    narrow = population.narrowed(0.4)
    assert upper_face_rms(narrow) == pytest.approx(0.4 * upper_face_rms(population), rel=0.25)
    assert (narrow.mean - population.mean).std() > 1
    assert (narrow.mean - population.narrowed(0.4, family=1).mean).std() > 1


def test_a_warp_moves_the_mean_and_parts_people_who_were_alike(population):
    clones = population.narrowed(0)
    warped = clones.warped()
    assert upper_face_rms(clones) < 0.01
    assert 0.7 < upper_face_rms(warped) < 2
    assert (warped.mean - clones.mean).std() > 1


def save_model(**changes):
    mean = np.linspace(0, 200, 300).reshape(100, 3)
    arrays = {
        "mean": mean,
        "triangles": [[0, 1, 2]],
        "identity": [mean],
        "expression": [mean],
        "expression_names": ["jawOpen"],
        "part": np.zeros(100, int),
        "landmarks": np.arange(68),
    } | changes
    np.savez("model.npz", **{name: value for name, value in arrays.items() if value is not None})
    return Path("model.npz")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"identity": None}, "identity"),
        ({"identity": np.zeros((1, 99, 3))}, "differ in their vertices"),
        ({"triangles": [[0, 1, 100]]}, "triangles"),
        ({"triangles": [[0, 1, -1]]}, "triangles"),
        ({"landmarks": np.arange(68) + 50}, "landmarks"),
        ({"expression_names": ["a", "b"]}, "names"),
        ({"expression": np.full((1, 100, 3), np.nan)}, "not finite"),
        ({"mean": np.linspace(0, 0.2, 300).reshape(100, 3)}, "millimetres"),
        ({"part": np.array([object()])}, "pickle"),
    ],
)
def test_a_faulty_model_is_refused_with_its_cause(changes, cause):
    with pytest.raises(InputError, match=rf"model\.npz: .*{cause}"):
        load_population(save_model(**changes))


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_model_that_is_cut_off_is_refused(kept):
    path = save_model()
    assert load_population(path).nose_tip == 30
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match="not a head model"):
        load_population(path)
