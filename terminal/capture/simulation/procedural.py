"""The default population: a morphable model that is made by code, and fitted to nobody."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from terminal.capture.simulation.fields import Reals, bell, folded, ramp, ripples
from terminal.capture.simulation.meshes import vertex_normals
from terminal.capture.simulation.population import Population
from terminal.capture.simulation.sculpture import (
    EYE_X,
    EYE_Y,
    MOUTH_HALF_WIDTH,
    lip_line,
    sculpt_head,
)
from terminal.capture.simulation.traits import ACTIONS, TRAITS, Pull

SIZE_SD = 0.03  # of the whole head
PROPORTION_SD = 0.022  # of its width, height and depth, each alone
# Wavelength, RMS and number of modes of the detail that has no name. It fades as it gets finer.
SYMMETRIC_DETAIL = ((80, 0.6, 16), (40, 0.35, 24), (20, 0.15, 20))
LOPSIDED_DETAIL = ((110, 0.35, 8), (40, 0.15, 8))
JAW_HINGE = (0, 8, -105)
JAW_SWING = 0.2  # radians, wide open


@cache
def procedural_population() -> Population:
    head = sculpt_head()
    normals = vertex_normals(head.vertices, head.triangles).astype(np.float32)
    mean = head.vertices.astype(np.float32)
    x, y, z = mean.T

    def vertex_at(across: float, up: float) -> int:
        return int(np.argmin(np.hypot(x - across, y - up) + 1000 * (z < -70)))

    actions = {"jawOpen": _open_jaw(mean)}
    for name, pull in ACTIONS.items():
        actions |= {f"{name}_L": _pull(mean, pull, 1), f"{name}_R": _pull(mean, pull, -1)}
    return Population(
        mean=mean,
        triangles=head.triangles,
        identity=np.array(list(_identity_modes(mean, normals)), np.float32),
        expression=np.array(list(actions.values()), np.float32),
        expression_names=tuple(actions),
        skin=np.ones(len(mean), bool),
        lashes=(np.hypot((abs(x) - EYE_X) / 11, (y - EYE_Y - 4.5) / 1.5) < 1) & (z > -70),
        nose_tip=int(np.argmax(z)),
        nose_bridge=vertex_at(0, 41),
        eyes=([vertex_at(-EYE_X, EYE_Y)], [vertex_at(EYE_X, EYE_Y)]),
    )


def _identity_modes(mean: Reals, normals: Reals) -> Iterator[Reals]:
    yield SIZE_SD * mean
    for axis in np.eye(3, dtype=np.float32):
        yield PROPORTION_SD * mean * axis
    for pull in TRAITS.values():
        on_midline = pull[0][0] == 0
        yield _pull(mean, pull, 1) + (0 if on_midline else _pull(mean, pull, -1))
    crooked_nose = bell(mean[:, 0], 0, 18) * bell(mean[:, 1], 0, 26) * _front(mean)
    yield np.outer(crooked_nose, (0.8, 0, 0))
    rng = np.random.default_rng(0)
    for points, detail in ((folded(mean), SYMMETRIC_DETAIL), (mean, LOPSIDED_DETAIL)):
        for wavelength, rms, count in detail:
            for ripple in ripples(points, rng, wavelength, count):
                yield normals * (rms * ripple)[:, None]


def _front(mean: Reals) -> Reals:
    return ramp(mean[:, 2], -170, -90)


def _pull(mean: Reals, pull: Pull, side: int) -> Reals:
    """(vertices, 3): the pull on the side of positive or of negative x."""
    (x, y), (across, up), (outwards, upwards, forwards) = pull
    weight = bell(mean[:, 0], side * x, across) * bell(mean[:, 1], y, up) * _front(mean)
    return np.outer(np.array([side * outwards, upwards, forwards], np.float32), weight).T


def _open_jaw(mean: Reals) -> Reals:
    """The jaw swings on its hinge. The lips part, and the skin between them sinks inwards."""
    x, y, z = mean.T
    below = lip_line(x) - y
    blend = 1.5 + 30 * ramp(abs(x), 0.6 * MOUTH_HALF_WIDTH, 65)
    on_jaw = ramp(below / blend, -1, 1) * ramp(z, -130, -70) * ramp(y, -135, -90)
    moves = JAW_SWING * np.cross((1, 0, 0), mean - JAW_HINGE) * on_jaw[:, None]
    moves[:, 2] -= 22 * bell(below, 0, 1.1) * ramp(-abs(x), -MOUTH_HALF_WIDTH, -12) * _front(mean)
    return moves
