"""Likelihoods of one shape code, given another or given none."""

import numpy as np

from terminal.engine.code import PERSONAL, Code
from terminal.engine.model import ShapeModel
from terminal.scan import Doubles


def log_density(offset: Doubles, covariance: Doubles) -> float:
    """Of a Gaussian, leaving out the constant. One factorisation gives both of its terms."""
    count = len(offset)
    bordered = np.empty((count + 1, count + 1))
    bordered[:count, :count], bordered[count, :count], bordered[count, count] = (
        covariance,
        offset,
        1e12,
    )
    factor = np.linalg.cholesky(bordered)
    whitened = factor[count, :count]
    return float(-whitened @ whitened / 2 - np.log(np.diag(factor)[:count]).sum())


def same_face(one: Code, other: Code, model: ShapeModel) -> float:
    """The log odds that two codes are of one person rather than of two."""
    offset, spread = one.weights - other.weights, one.spread + other.spread
    apart = np.diag(2 * model.between[:PERSONAL])
    return log_density(offset, spread) - log_density(offset, spread + apart)
