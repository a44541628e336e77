"""The shape code: a face's weights in the model, with how sure the scan makes each of them."""

from dataclasses import dataclass

import numpy as np

from terminal.engine.model import PERSONAL, ShapeModel
from terminal.engine.patches import Patches, cover_edge, on_grid, pool, skin
from terminal.engine.settling import resample, settle
from terminal.engine.surface import Surface, Y
from terminal.scan import Doubles, Floats, Mask

LOOSE = 30.0  # times their true variance, as a prior that only keeps unseen weights finite
FREEDOM = 5.0  # of the Student's t that residuals follow
# Noise is shared between neighbouring patches, so it disturbs a fit this many times as much as
# its local mean suggests. It was set on tuning pairs.
NOISE_GAIN = 60.0
USUAL = 0.5  # of a code's spread is all that most days show; strong expressions make up the rest


@dataclass(frozen=True, eq=False)
class Fit:
    weights: Doubles
    """(modes,)."""
    spread: Doubles
    """(PERSONAL, PERSONAL): the covariance of the first weights' errors."""
    residual: Floats
    """(patches,): mm."""
    say: Floats
    """(patches,): from 0, for a patch left out, to about 1."""
    noise: float
    """mm² for a patch of full trust."""


@dataclass(frozen=True, eq=False)
class Code:
    weights: Doubles
    """(PERSONAL,)."""
    spread: Doubles
    """(PERSONAL, PERSONAL): their covariance about the person's true weights."""

    def mirrored(self, model: ShapeModel) -> "Code":
        return Code(self.weights * model.parity, self.spread * np.outer(model.parity, model.parity))

    def detail(self) -> bytes:
        # A rounded factor still gives a valid covariance; a rounded covariance need not be one.
        factor = np.linalg.cholesky(self.spread)[_LOWER]
        return self.weights.astype("<f4").tobytes() + factor.astype("<f2").tobytes()

    @classmethod
    def from_detail(cls, detail: bytes) -> "Code":
        factor = np.zeros((PERSONAL, PERSONAL))
        factor[_LOWER] = np.frombuffer(detail, "<f2", offset=4 * PERSONAL)
        return cls(np.frombuffer(detail, "<f4", PERSONAL).astype(np.float64), factor @ factor.T)


_LOWER = np.tril(np.ones((PERSONAL, PERSONAL), bool))


def encode(surface: Surface, model: ShapeModel) -> Code:
    fitted = fit(Patches.of(surface), model)
    if (edge := cover_edge(fitted.say > 0, model)) is not None:
        # The rest of a hand or a mask can pass for a chin, and has tilted the face too.
        upper = Surface(surface.depth * (edge > Y), surface.trust * (edge > Y))
        fitted = fit(Patches.of(resample(upper, settle(upper))), model)
    return Code(fitted.weights[:PERSONAL], fitted.spread + np.eye(PERSONAL))


def fit(patches: Patches, model: ShapeModel, loose: float = LOOSE) -> Fit:
    """A robust fit to the bare skin. Holes are not filled: they widen the spread."""
    trust = np.maximum(patches.trust[model.patches], np.float32(1e-6))
    shape = patches.offsets[model.patches] - model.mean
    bare = skin(patches, model)
    prior = 1 + model.between
    prior[:PERSONAL] *= loose
    say, noise = bare.astype(np.float32), patches.noise()
    for last in (False, True):
        root = np.sqrt(say / (model.leftover + noise / trust))
        scaled = model.basis * root
        normal = (scaled @ scaled.T).astype(np.float64) + np.diag(1 / prior)
        wanted = np.column_stack([scaled @ (shape * root), np.eye(len(prior), PERSONAL * last)])
        solved = np.asarray(np.linalg.solve(normal, wanted), np.float64)
        residual = shape - solved[:, 0].astype(np.float32) @ model.basis
        if not last:
            noise = _noise(residual, trust * bare, model)
            expected = model.leftover + _typical(residual**2 * trust, bare) / trust
            say = bare * np.minimum((FREEDOM + 2) / (FREEDOM + residual**2 / expected), 1)
    return Fit(solved[:, 0], solved[:PERSONAL, 1:], residual, say, noise)


def _noise(residual: Floats, trust: Floats, model: ShapeModel) -> float:
    """From the smoothest part of the residual, which is the most like what disturbs the fit."""
    weight = pool(on_grid(trust, model))
    total = pool(on_grid(residual * trust, model))
    return NOISE_GAIN / 9 * _typical(total * total / weight.clip(1), weight > 5) + 1e-3


def _typical(squares: Floats, used: Mask) -> float:
    """The variance that gives these squares' median."""
    return float(np.median(squares[used]) / 0.455) if used.any() else 10.0
