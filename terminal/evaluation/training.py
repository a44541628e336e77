"""Fitting the shape model to labelled faces."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.linalg import eigh

from terminal.engine.code import Fit, fit
from terminal.engine.model import ShapeModel, load_model, twins
from terminal.engine.patches import Patches
from terminal.evaluation.distortions import distortions
from terminal.scan import Doubles, Floats, InputError, Mask

MODES, COARSE_MODES = 220, 36
ROUNDS = 2
PRIOR_PEOPLE = 300  # what a refit's starting model counts for, beside the new people
FEWEST_PEOPLE = 3

Each = Callable[[Callable[[Patches], Fit], Sequence[Patches]], Iterable[Fit]]


def refit(
    faces: Sequence[Patches], subjects: Sequence[object], credit: str, each: Each = map
) -> ShapeModel:
    """Moves the shipped model towards these people, the further the more of them there are."""
    repeated = int((np.unique(np.array(subjects), return_counts=True)[1] > 1).sum())
    if repeated < FEWEST_PEOPLE:
        raise InputError(
            f"it takes at least {FEWEST_PEOPLE} people with two usable scans each, not {repeated}"
        )
    prior = load_model()
    credit = f"{credit} Started from this model: {prior.credit}"
    return train(faces, subjects, credit, each, prior, PRIOR_PEOPLE / (PRIOR_PEOPLE + repeated))


def train(
    faces: Sequence[Patches],
    subjects: Sequence[object],
    credit: str,
    each: Each = map,
    prior: ShapeModel | None = None,
    belief: float = 0.0,
) -> ShapeModel:
    """`each` maps the slow step over the faces. `belief` is the prior's share, from 0 to 1."""
    model = prior = prior or _first_guess(faces)
    offsets = np.array([face.offsets[prior.patches] for face in faces])
    for _ in range(ROUNDS):
        # What hair or a hole hides is drawn by the model so far, so that it teaches nothing.
        fits = list(each(partial(fit, model=model, loose=1), faces))
        residuals = np.array([one.residual for one in fits])
        say = np.array([one.say for one in fits])
        shapes = offsets - (1 - say) * residuals
        leftover = (say * residuals**2).sum(axis=0) / (say.sum(axis=0) + 1) + 0.01
        mean = _blend(shapes.mean(axis=0), prior.mean, belief)
        known = prior.basis * np.sqrt(belief * (1 + prior.between))[:, None]
        rows = np.vstack([(shapes - mean) * np.sqrt((1 - belief) / len(shapes)), known], dtype="f4")
        model = _principal(mean, rows, prior.patches, _blend(leftover, prior.leftover, belief))
    return replace(_discriminant(model, shapes, subjects, prior, belief), credit=credit)


def _first_guess(faces: Sequence[Patches]) -> ShapeModel:
    seen = np.array([face.trust > 0 for face in faces])
    patches = seen.mean(axis=0) > 0.5
    patches &= patches[:, ::-1]
    shapes = np.array([face.offsets[patches] for face in faces]).clip(-15, 15) * seen[:, patches]
    mean = shapes.mean(axis=0)
    return _principal(mean, (shapes - mean) / len(shapes) ** 0.5, patches, np.ones_like(mean))


def _principal(mean: Floats, rows: Floats, patches: Mask, leftover: Floats) -> ShapeModel:
    """Principal components of `rows.T @ rows`, spending none on what nothing could draw well."""
    mirror = twins(patches)
    leftover = (leftover + leftover[mirror]) / 2
    scale = np.sqrt(leftover + np.median(leftover))
    scaled = rows / scale
    covariance = scaled.T @ scaled
    covariance = (covariance + covariance[mirror][:, mirror]) / 2
    variances, axes = eigh(covariance, subset_by_index=(len(mean) - MODES, len(mean) - 1))
    modes = (axes * np.sqrt(variances)).T[::-1] * scale
    return ShapeModel(
        patches=patches,
        mean=(mean + mean[mirror]) / 2,
        basis=np.ascontiguousarray(modes / np.float32(np.sqrt(2))),
        between=np.ones(MODES),
        leftover=leftover,
        coarse=np.ascontiguousarray(modes[:COARSE_MODES]),
        coarse_leftover=leftover + (modes[COARSE_MODES:] ** 2).sum(axis=0),
        credit="",
    )


def _discriminant(
    model: ShapeModel, shapes: Floats, subjects: Sequence[object], prior: ShapeModel, belief: float
) -> ShapeModel:
    """Turns the basis so that the weights are independent, both within and between people."""
    weighted = model.basis / (model.leftover + np.median(model.leftover))
    project = np.linalg.solve((weighted @ model.basis.T).astype(np.float64), weighted).T
    sides = shapes, shapes[:, twins(model.patches)]
    within, between = np.mean([_scatters((s - model.mean) @ project, subjects) for s in sides], 0)
    within += project.T @ distortions(model.patches) @ project
    known = prior.basis @ project
    within = (1 - belief) * within + belief * known.T @ known
    between = (1 - belief) * between + belief * (known.T * prior.between) @ known
    ratios, turn = eigh(between, within)
    basis = np.linalg.solve(turn[:, ::-1], model.basis)
    return replace(model, basis=basis.astype(np.float32), between=ratios[::-1].clip(0.02))


def _scatters(weights: Doubles, subjects: Sequence[object]) -> tuple[Doubles, Doubles]:
    """The covariances within a person and between people."""
    _, person, scans = np.unique(np.array(subjects), return_inverse=True, return_counts=True)
    means = np.zeros((len(scans), MODES))
    np.add.at(means, person, weights / scans[person, None])
    days = weights - means[person]
    within = days.T @ days / (len(days) - len(scans))
    return within, means.T @ means / len(means) - within * np.mean(1 / scans)


def _blend(found: Floats, known: Floats, belief: float) -> Floats:
    return np.asarray((1 - belief) * found + belief * known, np.float32)
