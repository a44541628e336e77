"""From depth to light and shade."""

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from terminal.scan import Floats

LIGHT = (-0.38, -0.48, 0.79)  # from above and to the left, as portraits are lit
GRAIN = 1.45  # pixels of smoothing: enough for a stereo camera's noise, and lips survive it
SPREAD = 5.0  # pixels over which hollows are judged and holes are closed
HOLLOW_DEPTH = 30.0  # mm: eye sockets and folds lie in shadow
FALLOFF = 330.0  # mm behind the nose at which the light has faded to a third
HAIR = 0.2  # the brightness of what the camera sees only in patches


def shade(depth: Floats, pitch: float) -> Floats:
    """Brightness from 0 to 1 of a depth image in mm, whose pixels lie `pitch` mm apart."""
    (smooth, cover), (around, wide_cover) = _blurred(depth, GRAIN), _blurred(depth, SPREAD)
    down, across = np.gradient(smooth, pitch)
    facing = (LIGHT[0] * across + LIGHT[1] * down + LIGHT[2]) / np.sqrt(across**2 + down**2 + 1)
    openness = np.clip(0.87 + (around - smooth) / HOLLOW_DEPTH, 0.5, 1.02)
    nearest = smooth.min(where=cover > 0.9, initial=smooth.max())
    fade = np.exp(np.minimum(nearest - smooth, 0) / FALLOFF)
    lit = (0.2 + 0.86 * np.maximum(facing, 0) ** 1.4) * openness * fade
    solid = np.clip(2.5 * cover - 1.5, 0, 1) * np.clip(2.2 * wide_cover - 1, 0, 1)
    return np.asarray(solid * lit + (1 - solid) * HAIR * np.clip(5 * wide_cover - 1.6, 0, 1))


def _blurred(depth: Floats, sigma: float) -> tuple[Floats, Floats]:
    """The mean of what is seen around each pixel, and the share that is seen."""
    layers = np.stack([depth, depth > 0], dtype=np.float32)
    total, cover = gaussian_filter(layers, sigma, truncate=2.5, axes=(1, 2))
    return total / np.maximum(cover, 1e-3), cover


def resample(
    image: Floats, height: int, width: int, scale: float, middle: tuple[float, float] = (0.5, 0.5)
) -> Floats:
    """With `scale` new pixels to one of its own, and 0 all round. `middle` is (y, x) in shares."""
    y, x = np.multiply(image.shape, middle)
    tall, wide = height / scale / 2, width / scale / 2
    extent = (x - wide, y - tall, x + wide, y + tall)
    picture = Image.fromarray(image.astype(np.float32)).transform(
        (width, height), Image.Transform.EXTENT, extent, Image.Resampling.BILINEAR
    )
    return np.asarray(picture)
