"""Whole frames of a room with figures in it, fast enough for video."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from terminal.capture.simulation.meshes import Mesh
from terminal.capture.simulation.noise import StockNoise
from terminal.capture.simulation.raster import Canvas, Window, orientation
from terminal.capture.simulation.sensors import Sensor, sense
from terminal.scan import Doubles, Floats

WALL = 2400.0
BACKDROPS = 5  # frames of the bare wall, which are sensed once and then shown at random
# Corners, from the nose, that span a head and torso and the shadow that they cast
FIGURE_CORNERS = np.array([(-290, -220, 100), (260, 680, 100), (-320, 0, 275), (260, 0, 275)])


@dataclass(frozen=True, eq=False)
class Figure:
    """A head or a decoy, on shoulders."""

    mesh: Mesh
    angles: Doubles
    nose: Doubles


class Room:
    def __init__(self, sensor: Sensor, rng: np.random.Generator) -> None:
        self._sensor, self._noise = sensor, StockNoise(rng)
        whole = sensor.window()
        self._pattern = self._noise.speckle(whole.shape, sensor.grain)
        self._backdrops = [self._sense(whole, []) for _ in range(BACKDROPS)]

    def look(self, figures: Sequence[Figure]) -> Floats:
        """One depth image. Only the part round the figures is rendered afresh."""
        depth = self._backdrops[self._noise.rng.integers(BACKDROPS)].copy()
        if figures:
            window = self._sensor.window(*np.vstack([f.nose + FIGURE_CORNERS for f in figures]))
            depth[window.rows, window.columns] = self._sense(window, figures)
        return depth

    def _sense(self, window: Window, figures: Sequence[Figure]) -> Floats:
        canvas = Canvas(window, WALL)
        for figure in figures:
            canvas.draw(figure.mesh, orientation(figure.angles), figure.nose)
            canvas.draw_torso(figure.nose)
        pattern = self._pattern[window.rows, window.columns]
        return self._sensor.rounded(sense(canvas, self._sensor, pattern, self._noise))
