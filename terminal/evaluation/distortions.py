"""How a real sensor bends a face, which simulated scans cannot teach a model."""

import numpy as np
from scipy.ndimage import gaussian_filter

from terminal.engine.patches import PATCH_X, PATCH_Y
from terminal.engine.reference import motions, reference, squares
from terminal.engine.surface import CELL
from terminal.scan import Doubles, Mask

POSE_ERROR = np.array([0.01, 0.01, 0.01, 0.5, 0.5, 0.5])  # radians and mm, on a noisy scan
RIPPLE, RIPPLE_LENGTH = 0.4, 15.0  # mm; the slow errors of an imperfect calibration
BIAS = 1.5  # mm, on the steepest slopes and in the deepest hollows


def distortions(patches: Mask) -> Doubles:
    """(patches, patches): the covariance of the errors in depth, in mm²."""
    x, y = PATCH_X[patches], PATCH_Y[patches]
    apart = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2
    slips = POSE_ERROR[:, None] * motions(2)[patches.ravel()].T
    errors = np.vstack([slips, BIAS * _biases(patches)])
    return np.asarray(errors.T @ errors + RIPPLE**2 * np.exp(-apart / (2 * RIPPLE_LENGTH**2)))


def _biases(patches: Mask) -> Doubles:
    """(8, patches). Skin reads differently when seen aslant, and light bounces about in hollows."""
    depth = squares(reference().depth, 2).reshape(patches.shape)
    dy, dx = np.gradient(depth, 2 * CELL)
    across, down = np.array([dx, dy]) / np.sqrt(1 + dx**2 + dy**2)
    around = gaussian_filter(depth * patches, 4) / gaussian_filter(patches * 1.0, 4).clip(1e-3)
    hollow = (depth - around) / (2 * (depth - around)[patches].std())
    slopes = [across, down, across**2, down**2, across * down]
    return np.asarray(np.array([*slopes, hollow, hollow * across, hollow * down])[:, patches])
