"""How likely a shape code is, under one account of whose it is."""

import math

import numpy as np

from terminal.scan import Doubles

FREEDOM = 20.0  # some days a face is stiller than the model expects, and some days less so


def log_density(offset: Doubles, covariance: Doubles) -> float:
    """Of a Gaussian, leaving out the constant."""
    distance, volume = _measure(offset, covariance)
    return -distance / 2 - volume


def plausibility(offset: Doubles, covariance: Doubles) -> float:
    """The log to base 10 of a Student's t density, leaving out the constant."""
    distance, volume = _measure(offset, covariance)
    return (-(FREEDOM + len(offset)) / 2 * math.log1p(distance / FREEDOM) - volume) / math.log(10)


def remoteness(offset: Doubles, covariance: Doubles) -> float:
    """The mean squared deviation, which is about 1 for a typical offset."""
    return _measure(offset, covariance)[0] / len(offset)


def _measure(offset: Doubles, covariance: Doubles) -> tuple[float, float]:
    """The squared Mahalanobis distance and half the log determinant, from one factorisation."""
    count = len(offset)
    bordered = np.empty((count + 1, count + 1))
    bordered[:count, :count], bordered[count, :count] = covariance, offset
    bordered[count, count] = 1e12
    factor = np.linalg.cholesky(bordered)
    whitened = factor[count, :count]
    return float(whitened @ whitened), float(np.log(np.diag(factor)[:count]).sum())
