"""Things held up in place of a face."""

import numpy as np

from terminal.capture.simulation.heads import pose_head
from terminal.capture.simulation.meshes import Mesh, ellipsoid, sheet
from terminal.capture.simulation.population import Population, draw_person

DECOYS = ("empty", "flat_print", "bent_print", "print_with_nose", "ball", "back_of_head")


def pose_decoy(kind: str, population: Population, rng: np.random.Generator) -> Mesh | None:
    """One of DECOYS, where a nose would be at the origin. None for `empty`."""
    x, y = np.meshgrid(np.linspace(-100, 100, 81), np.linspace(-130, 130, 105))
    bend = -(x**2) / (2 * rng.uniform(70, 160))
    match kind:
        case "empty":
            return None
        case "flat_print":
            return sheet(x, y, np.zeros_like(x))
        case "bent_print":
            return sheet(x, y, bend)
        case "print_with_nose":
            wedge = np.clip(np.minimum(1 - y / 50, 1 + y / 12) - abs(x) / 20, 0, 1)
            return sheet(x, y, bend + 22 * wedge - 22)
        case "ball":
            radius = rng.uniform(70, 120)
            return ellipsoid((0, 0, -radius), (radius, 1.2 * radius, radius))
        case "back_of_head":
            head = pose_head(draw_person(population, rng, np.float64), rng, "neutral", False)
            return Mesh(head.vertices * (-1, 1, -1) - (0, 0, 225), head.triangles, head.hairiness)
    raise ValueError(f"{kind!r} is not one of {', '.join(DECOYS)}")
