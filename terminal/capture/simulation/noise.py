"""Random images, from which a sensor's faults are made."""

from functools import cache

import numpy as np

from terminal.capture.simulation.fields import Reals
from terminal.jit import exact_kernel
from terminal.scan import Doubles, Floats

STOCK_SIDE = 1024  # pixels; windows are cut from the stock, which is tiled for larger ones


class Noise:
    """Every pixel is drawn afresh."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def speckle(self, shape: tuple[int, ...], grain: float) -> Floats:
        """Normal with unit variance, and correlated over `grain` pixels."""
        field = blur(self.rng.standard_normal(shape, dtype=np.float32), grain)
        field /= field.std()
        return field

    def uniform(self, shape: tuple[int, ...]) -> Reals:
        return self.rng.random(shape)


class StockNoise(Noise):
    """The same statistics many times faster, from random cuts of images that are drawn once."""

    def speckle(self, shape: tuple[int, ...], grain: float) -> Floats:
        # A blend of two cuts, so that no two scans share a pattern for a model to learn.
        stock, angle = _stock(grain), self.rng.uniform(0, 2 * np.pi)
        field = self._cut(stock, shape) * np.float32(np.cos(angle))
        field += self._cut(stock, shape) * np.float32(np.sin(angle))
        return field

    def uniform(self, shape: tuple[int, ...]) -> Reals:
        return self._cut(_stock(None), shape)

    def _cut(self, stock: Floats, shape: tuple[int, ...]) -> Floats:
        if max(shape) > STOCK_SIDE:
            stock = np.tile(stock, np.array(shape) // STOCK_SIDE + 1)
        top, left = (self.rng.random(2) * np.subtract(stock.shape, shape)).astype(int)
        return stock[top : top + shape[0], left : left + shape[1]]


@cache
def _stock(grain: float | None) -> Floats:
    """Speckle of this grain, or uniform noise for None."""
    noise, shape = Noise(np.random.default_rng(round(1000 * (grain or 0)))), (STOCK_SIDE,) * 2
    return noise.uniform(shape).astype(np.float32) if grain is None else noise.speckle(shape, grain)


def blur(image: Reals, sigma: float) -> Floats:
    """What scipy.ndimage.gaussian_filter gives, several times faster."""
    radius = int(4 * sigma + 0.5)
    taps = np.exp(-0.5 * (np.arange(radius + 1) / sigma) ** 2)
    return _convolve(np.pad(image, radius, "symmetric"), taps / (2 * taps.sum() - taps[0]))


@exact_kernel
def _convolve(padded: Reals, taps: Doubles) -> Floats:
    """Down and then across, by a symmetric filter given from its middle outwards."""
    radius, wide = len(taps) - 1, padded.shape[1]
    image = np.empty((len(padded) - 2 * radius, wide - 2 * radius), np.float32)
    line, total = np.empty(wide), np.empty(image.shape[1])
    for row in range(len(image)):
        line[:] = 0
        for k in range(radius + 1):
            tap = taps[k] if k else taps[0] / 2
            above, below = padded[row + radius - k], padded[row + radius + k]
            for i in range(wide):
                line[i] += tap * (np.float64(above[i]) + np.float64(below[i]))
        for i in range(wide):
            line[i] = np.float32(line[i])
        total[:] = 0
        for k in range(radius + 1):
            tap = taps[k] if k else taps[0] / 2
            before, after = line[radius - k :], line[radius + k :]
            for i in range(len(total)):
                total[i] += tap * (before[i] + after[i])
        for i in range(len(total)):
            image[row, i] = total[i]
    return image
