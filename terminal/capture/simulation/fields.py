"""Smooth functions over space, from which heads are shaped."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.floating[Any]]
Precision = type[np.float32] | type[np.float64]


def ramp(values: Reals, start: float, end: float) -> Reals:
    """Eases from 0 at `start` to 1 at `end`."""
    t = np.clip((values - start) / (end - start), 0, 1)
    eased: Reals = t * t * (3 - 2 * t)
    return eased


def bell(values: Reals, centre: float | Reals, radius: float | Reals) -> Reals:
    """1 at the centre, and 1/e at a radius from it."""
    # Capped, because numbers that underflow make all later arithmetic many times slower.
    weight: Reals = np.exp(-np.minimum(((values - centre) / radius) ** 2, 20))
    return weight


def ripples(points: Reals, rng: np.random.Generator, wavelength: float, count: int) -> Reals:
    """(count, points): plane waves in random directions, whose squares sum to about 1."""
    k = rng.normal(size=(3, count)) * (2 * np.pi / wavelength / np.sqrt(3))
    phases: Reals = k.T.astype(points.dtype) @ points.T
    phases += rng.uniform(0, 2 * np.pi, (count, 1)).astype(points.dtype)
    np.cos(phases, out=phases)
    phases *= (2 / count) ** 0.5
    return phases


def waves(points: Reals, rng: np.random.Generator, wavelength: float) -> Reals:
    """A smooth random field of unit variance over (count, 3) points."""
    field: Reals = ripples(points, rng, wavelength, 12).sum(0)
    return field


def folded(points: Reals) -> Reals:
    """The points with left laid on right, so that a field over them is symmetric and uncreased."""
    return np.column_stack([np.sqrt(points[:, 0] ** 2 + 25), points[:, 1:]])
