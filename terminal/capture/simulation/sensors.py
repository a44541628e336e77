"""Depth sensors, and what each makes of a true depth image."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from terminal.capture.simulation.fields import Reals
from terminal.capture.simulation.noise import Noise, blur
from terminal.capture.simulation.raster import Canvas, Window
from terminal.jit import exact_kernel
from terminal.scan import Doubles, Floats, Lens, Mask

STEEPEST = 5  # the slope, in mm a mm, past which no light comes back


@dataclass(frozen=True)
class Sensor:
    kind: Literal["scanner", "stereo", "time-of-flight"]
    width: int
    height: int
    focal: float
    distance: tuple[float, float]
    """The range of distances to the nose."""
    pose_sd: tuple[float, float, float]
    """How people hold their heads for it: yaw, pitch and roll."""
    noise: float
    """RMS on skin that faces it: pixels of disparity for stereo, and otherwise mm."""
    grain: float
    """The noise's correlation length in pixels."""
    frames: int = 1
    units_per_metre: int = 1000
    baseline: float = 0.0
    stripe: int = 0
    """If not 0, it measures every so many rows and gives a cloud."""

    @property
    def sweeps(self) -> bool:
        """A scanner in a studio, which takes seconds, as against a camera in a room."""
        return self.kind == "scanner"

    def noiseless(self) -> "Sensor":
        """The same view of the true surface: no noise, holes, rounding, scale error or shear."""
        return replace(self, noise=0.0)

    def window(self, *corners: Doubles) -> Window:
        """The pixels that span these points in front of the camera, or with none, all of them."""
        size = np.array([self.width, self.height])
        centre, start, stop = (size - 1) / 2, size * 0, size
        if corners:
            pixels = np.array([point[:2] / point[2] for point in corners]) * self.focal + centre
            start = np.clip(pixels.min(0), 0, size - 2).astype(int)
            stop = np.clip(pixels.max(0), start + 2, size).astype(int)
        columns, rows = map(slice, start.tolist(), stop.tolist())
        return Window(rows, columns, Lens(self.focal, self.focal, *(centre - start).tolist()))

    def rounded(self, depth: Floats) -> Floats:
        """To the sensor's depth unit."""
        unit = np.float32(1000 / self.units_per_metre)
        return np.round(depth / unit) * unit if self.noise else depth


SENSORS = {
    "vivid": Sensor("scanner", 640, 480, 1900, (1200, 1600), (5, 6, 3), 0.3, 0.7, 1, 10000),
    "rma": Sensor("scanner", 320, 240, 700, (850, 1050), (8, 8, 3), 0.7, 1.0, 1, 10000, stripe=4),
    "d415": Sensor("stereo", 1280, 720, 930, (480, 700), (10, 9, 5), 0.13, 2.5, 6, baseline=55),
    "d435": Sensor("stereo", 848, 480, 425, (350, 600), (10, 9, 5), 0.12, 1.8, 6, baseline=50),
    "kinect": Sensor("time-of-flight", 512, 424, 365, (700, 1000), (10, 9, 5), 1.25, 0.45, 4),
}


def sense(canvas: Canvas, sensor: Sensor, pattern: Floats, noise: Noise) -> Floats:
    """What the sensor reports: blur, noise, spikes and holes.

    `pattern` is the speckle that stays the same in every frame, as a projector's dots do.
    """
    depth: Reals = canvas.depth
    hairiness, shape = canvas.hairiness, depth.shape
    if not sensor.noise:
        return depth
    slope = _slope(depth, np.float32(sensor.focal))
    seen = (depth > 0) & (slope < STEEPEST)
    fresh = noise.speckle(shape, sensor.grain)
    error = sensor.noise * (1 + 0.35 * np.minimum(slope, 4) + 3 * hairiness)
    if sensor.kind == "stereo":
        disparity_at_1mm = np.float32(sensor.focal * sensor.baseline)
        disparity: Reals = disparity_at_1mm / np.maximum(depth, 1)
        _hide_shadows(disparity, seen)
        disparity = blur(disparity, 0.8 * sensor.grain) + error * (0.75 * pattern + 0.66 * fresh)
        depth = disparity_at_1mm / np.maximum(np.round(disparity * 32) / 32, 1)
    elif sensor.kind == "time-of-flight":
        # A pixel on an edge mixes the light from both sides, and flies somewhere between them.
        seen |= noise.uniform(shape) < 0.6
        mixed = np.where(slope < STEEPEST, 0.5, 4 * noise.uniform(shape)).astype(np.float32)
        depth = depth + mixed * (blur(depth, 0.5) - depth) + error * (0.3 * pattern + 0.95 * fresh)
    else:
        depth = depth + error * fresh
    spikes = np.flatnonzero(noise.uniform(shape) < 0.0003 + 0.01 * hairiness)
    depth.reshape(-1)[spikes] += noise.rng.normal(0, 12, len(spikes))
    seen &= noise.speckle(shape, 2.5) <= 3.4 - 3.6 * hairiness
    return np.multiply(depth, seen, dtype=np.float32)


@exact_kernel
def _slope(depth: Floats, focal: np.float32) -> Floats:
    """Millimetres of depth for each millimetre across, by central differences."""
    height, width = depth.shape
    slope, across = np.empty_like(depth), np.empty(width, np.float32)
    for row in range(height):
        up, down, line = max(row - 1, 0), min(row + 1, height - 1), depth[row]
        above, below, step = depth[up], depth[down], np.float32(1 / (down - up))
        across[0], across[-1] = line[1] - line[0], line[-1] - line[-2]
        for i in range(width - 2):
            across[i + 1] = (line[i + 2] - line[i]) * np.float32(0.5)
        for i in range(width):
            dx, dy = np.float64(across[i]), np.float64((below[i] - above[i]) * step)
            pitch = max(line[i], np.float32(1)) / focal
            slope[row, i] = np.float32(np.sqrt(dx * dx + dy * dy)) / pitch
    return slope


@exact_kernel
def _hide_shadows(disparity: Reals, seen: Mask) -> None:
    """Unsee the pixels that something nearer hides from the second camera."""
    for row in range(len(disparity)):
        leftmost = np.inf
        for column in range(disparity.shape[1] - 1, -1, -1):
            other = column - np.float64(disparity[row, column])
            if other < leftmost:
                leftmost = other
            elif other > leftmost + 0.5:
                seen[row, column] = False
