"""From depth to light and shade."""

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter, uniform_filter

from terminal.scan import Floats

LIGHT = (-0.42, -0.50, 0.76)  # from above and to the left, as portraits are lit
GRAIN = 1.25  # pixels of smoothing: enough for a stereo camera's noise, and lips survive it
HOLLOW_SPAN, HOLLOW_DEPTH = 13, 14.0  # pixels and mm: eye sockets and folds lie in shadow
FALLOFF = 330.0  # mm behind the nose at which the light has faded to a third


def shade(depth: Floats, pitch: float) -> Floats:
    """Brightness from 0 to 1 of a depth image in mm, whose pixels lie `pitch` mm apart."""
    seen = (depth > 0).astype(np.float32)
    cover = gaussian_filter(seen, GRAIN, truncate=2.5)
    smooth = gaussian_filter(depth, GRAIN, truncate=2.5) / np.maximum(cover, 1e-3)
    down, across = np.gradient(smooth, pitch)
    facing = (LIGHT[0] * across + LIGHT[1] * down + LIGHT[2]) / np.sqrt(across**2 + down**2 + 1)
    around = uniform_filter(depth, HOLLOW_SPAN) / np.maximum(
        uniform_filter(seen, HOLLOW_SPAN), 1e-3
    )
    openness = np.clip(0.92 + (around - smooth) / HOLLOW_DEPTH, 0.45, 1.05)
    nearest = smooth.min(where=cover > 0.9, initial=smooth.max())
    fade = np.exp(np.minimum(nearest - smooth, 0) / FALLOFF)
    solid = np.clip(3 * cover - 1, 0, 1)  # which closes small holes, and keeps the outline
    return np.asarray((0.16 + 0.88 * np.maximum(facing, 0) ** 1.5) * openness * fade * solid)


def resample(image: Floats, height: int, width: int, scale: float) -> Floats:
    """The image about its middle, with `scale` new pixels to one of its own and 0 all round."""
    y, x = np.array(image.shape) / 2
    tall, wide = height / scale / 2, width / scale / 2
    extent = (x - wide, y - tall, x + wide, y + tall)
    picture = Image.fromarray(image.astype(np.float32)).transform(
        (width, height), Image.Transform.EXTENT, extent, Image.Resampling.BILINEAR
    )
    return np.asarray(picture)
