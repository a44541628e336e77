"""One person on one day: an expression, a haircut, and whatever they wear."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from terminal.capture.simulation.fields import Reals, ramp, waves
from terminal.capture.simulation.meshes import Mesh, ellipsoid, join, sheet, vertex_normals
from terminal.capture.simulation.population import Person, Population
from terminal.scan import Doubles

Cover = Literal["hand", "mask"]

EXPRESSIONS: dict[str, dict[str, float]] = {
    "neutral": {},
    "smile": {"mouthSmile": 1, "cheekSquint": 0.6, "cheekRaiser": 0.5, "eyeSquint": 0.4,
              "mouthUpperUp": 0.4, "jawOpen": 0.15, "noseSneer": 0.15},
    "surprise": {"jawOpen": 0.7, "browInnerUp": 0.9, "browOuterUp": 0.9, "eyeWide": 0.8},
    "disgust": {"noseSneer": 0.9, "browDown": 0.8, "mouthUpperUp": 0.6, "eyeSquint": 0.7,
                "cheekSquint": 0.4},
    "sad": {"mouthFrown": 0.9, "browInnerUp": 0.6, "browDown": 0.4, "mouthShrugLower": 0.6},
    "puff": {"cheekPuff": 0.9, "mouthPucker": 0.4, "mouthPress": 0.3},
    "talk": {"jawOpen": 0.35, "mouthFunnel": 0.4, "mouthLowerDown": 0.3, "browOuterUp": 0.2},
}  # fmt: skip
EXPRESSION_SHARE = (0.55, 0.15, 0.08, 0.06, 0.05, 0.05, 0.06)


def draw_expression(rng: np.random.Generator) -> str:
    return str(rng.choice(list(EXPRESSIONS), p=EXPRESSION_SHARE))


def pose_head(
    person: Person, rng: np.random.Generator, expression: str, may_wear_glasses: bool
) -> Mesh:
    """The head, with its nose tip at the origin."""
    population = person.population
    shape = (person.shape + _expression(population, expression, rng)).astype(np.float64)
    lift, hairiness = _hair_and_flesh(person, rng)
    vertices = shape + vertex_normals(shape, population.triangles) * lift[:, None]
    head = Mesh(vertices, population.triangles, hairiness.astype(np.float64))
    if may_wear_glasses and person.has_glasses and rng.random() < 0.7:
        head = join(head, *_spectacles(population, shape))
    return head.moved(-shape[population.nose_tip])


def _expression(population: Population, expression: str, rng: np.random.Generator) -> Reals:
    """The recipe at some strength, and small twitches besides."""
    strength, recipe = rng.uniform(0.5, 1.1), EXPRESSIONS[expression]
    weights = [
        strength * recipe.get(name.split("_")[0], 0) * rng.uniform(0.8, 1.2)
        + (rng.random() < 0.25) * rng.uniform(0, 0.12)
        for name in population.expression_names
    ]
    return np.tensordot(np.array(weights, np.float32), population.expression, 1)


def _hair_and_flesh(person: Person, rng: np.random.Generator) -> tuple[Reals, Reals]:
    """For each vertex: how far today's surface stands off the bald head, and its hairiness."""
    population, regions = person.population, person.population.regions
    mean = population.mean.astype(person.shape.dtype, order="F")
    hairline = rng.uniform(50, 85) if person.has_fringe else rng.uniform(100, 120)
    scalp = ramp(regions.height + 7 * waves(mean, rng, 50), hairline, hairline + 10)
    hair = population.skin * np.maximum(scalp, regions.nape)
    beard = person.has_beard * regions.beard
    lift = 0.22 * waves(mean, rng, 60) + 0.1 * waves(mean, rng, 20)
    lift += rng.normal(0, 0.7) * regions.cheeks
    lift += hair * (rng.uniform(6, 18) + 2 * waves(mean, rng, 35))
    lift += beard * rng.uniform(1, 6)
    hairiness = np.maximum.reduce([hair, 0.6 * beard, 0.5 * regions.brows, 0.6 * population.lashes])
    return np.where(population.skin, lift, 0), hairiness


def _spectacles(population: Population, shape: Doubles) -> Iterator[Mesh]:
    """Two rims resting in front of the eyes."""
    angle, scale = np.meshgrid(np.linspace(0, 2 * np.pi, 32), [1.0, 1.17])
    for outline in population.eyes:
        eye = shape[outline].mean(0)
        x, y = eye[0] + 26 * scale * np.cos(angle), eye[1] - 2 + 17 * scale * np.sin(angle)
        yield sheet(x, y, shape[population.nose_bridge, 2] + 6 - x**2 / 450, hairiness=0.5)


def cover_mouth(head: Mesh, cover: Cover, rng: np.random.Generator) -> Mesh:
    return join(head, {"hand": _hand, "mask": _mask}[cover](head, rng))


def _front(head: Mesh, x: Reals, y: Reals, sag: float) -> Reals:
    """The z of something laid on the face, that falls away as `sag` times the distance squared."""
    points = head.vertices[::5]
    px, py, pz = points[(points[:, 1] < 25) & (points[:, 2] > -90)].T.astype(np.float32)
    away = (x.astype(np.float32)[..., None] - px) ** 2 + (y.astype(np.float32)[..., None] - py) ** 2
    front: Reals = (pz - sag * away).max(-1)
    return front


def _hand(head: Mesh, rng: np.random.Generator) -> Mesh:
    """Four fingers across the mouth, from either side, with the palm on the cheek."""
    side, top = rng.choice([-1, 1]), rng.uniform(-32, -20)
    heights = top - 17 * np.arange(4)
    front = _front(head, np.zeros(4), heights, 0.03).max() + rng.uniform(4, 10)
    fingers = [
        ellipsoid((side * 12, y, front), (length, 10, 9), grid=(24, 12))
        for y, length in zip(heights, (54, 60, 56, 46), strict=True)
    ]
    hand = join(*fingers, ellipsoid((side * 75, top - 30, front), (52, 43, 15), grid=(24, 12)))
    hand.vertices[:, 2] -= hand.vertices[:, 0] ** 2 / rng.uniform(190, 300)
    return hand


def _mask(head: Mesh, rng: np.random.Generator) -> Mesh:
    """Pleated cloth down to the chin, worn over the nose or slipped below it."""
    x, down = np.meshgrid(np.linspace(-64, 64, 25), np.linspace(0, 1, 30))
    top, bottom = rng.uniform(-20, 20) - x**2 / 400, x**2 / 130 - 88
    y = top + down * (bottom - top)
    pleats = 1.2 * np.sin(y / 3 + rng.uniform(0, 2 * np.pi)) * np.sin(np.pi * down)
    return sheet(x, y, _front(head, x, y, 0.022) + 3 + pleats)
