"""Fitting the shape model to labelled faces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import eigh

from terminal.engine.code import Fit, fit
from terminal.engine.model import ShapeModel
from terminal.engine.patches import Patches
from terminal.engine.reference import motions
from terminal.scan import Floats, Mask

MODES, COARSE_MODES = 220, 36
ROUNDS = 2
POSE_ERROR = np.array([0.01, 0.01, 0.01, 0.5, 0.5, 0.5])  # radians and mm, on a noisy scan

Each = Callable[[Callable[[Patches], Fit], Sequence[Patches]], Iterable[Fit]]


def train(
    faces: Sequence[Patches], subjects: Sequence[object], credit: str, each: Each = map
) -> ShapeModel:
    """`each` maps the slow step over the faces, with threads or progress as the caller likes."""
    seen = np.array([face.trust > 0 for face in faces])
    patches = seen.mean(axis=0) > 0.5
    patches &= patches[:, ::-1]
    offsets = np.array([face.offsets[patches] for face in faces])
    shapes = np.where(seen[:, patches], offsets.clip(-15, 15), 0)
    model = _principal(shapes, patches, np.ones(patches.sum(), np.float32), credit)
    for _ in range(ROUNDS):
        # What hair or a hole hides is drawn by the model so far, so that it teaches nothing.
        fits = list(each(lambda face, model=model: fit(face, model, loose=1), faces))
        residuals = np.array([one.residual for one in fits])
        say = np.array([one.say for one in fits])
        shapes = offsets - (1 - say) * residuals
        leftover = (say * residuals**2).sum(axis=0) / (say.sum(axis=0) + 1) + 0.01
        model = _principal(shapes, patches, leftover.astype(np.float32), credit)
    return _discriminant(model, shapes, subjects)


def _principal(shapes: Floats, patches: Mask, leftover: Floats, credit: str) -> ShapeModel:
    """Principal components, which spend no modes on patches that nothing could draw well."""
    mirror = _mirror(patches)
    leftover = (leftover + leftover[mirror]) / 2
    mean = (shapes.mean(axis=0) + shapes.mean(axis=0)[mirror]) / 2
    scale = np.sqrt(leftover + np.median(leftover))
    scaled = (shapes - mean) / scale
    covariance = scaled.T @ scaled / len(scaled)
    covariance = (covariance + covariance[mirror][:, mirror]) / 2
    variances, axes = eigh(covariance, subset_by_index=(len(mean) - MODES, len(mean) - 1))
    modes = (axes * np.sqrt(variances)).T[::-1] * scale
    return ShapeModel(
        patches=patches,
        mean=mean,
        basis=np.ascontiguousarray(modes / np.float32(np.sqrt(2))),
        between=np.ones(MODES),
        leftover=leftover,
        coarse=np.ascontiguousarray(modes[:COARSE_MODES]),
        coarse_leftover=leftover + (modes[COARSE_MODES:] ** 2).sum(axis=0),
        credit=credit,
    )


def _discriminant(model: ShapeModel, shapes: Floats, subjects: Sequence[object]) -> ShapeModel:
    """Turns the basis so that the weights are independent, both within and between people."""
    weighted = model.basis / (model.leftover + np.median(model.leftover))
    project = np.linalg.solve((weighted @ model.basis.T).astype(np.float64), weighted).T
    _, person, scans = np.unique(np.array(subjects), return_inverse=True, return_counts=True)
    within, between = np.zeros((2, MODES, MODES))
    for side in (shapes, shapes[:, _mirror(model.patches)]):
        weights = (side - model.mean) @ project
        means = np.zeros((len(scans), MODES))
        np.add.at(means, person, weights / scans[person, None])
        days = weights - means[person]
        within += days.T @ days / (len(days) - len(scans)) / 2
        between += means.T @ means / len(means) / 2
    between -= within * np.mean(1 / scans)
    slips = POSE_ERROR[:, None] * motions(2)[model.patches.ravel()].T @ project
    ratios, turn = eigh(between, within + slips.T @ slips)
    basis = np.linalg.solve(turn[:, ::-1], model.basis)
    return replace(model, basis=basis.astype(np.float32), between=ratios[::-1].clip(0.02))


def _mirror(patches: Mask) -> "np.typing.NDArray[np.intp]":
    """For each patch, the place in the list of its twin across the face."""
    return np.asarray((np.cumsum(patches).reshape(patches.shape) - 1)[:, ::-1][patches])
