"""A surface at the shape model's 3 mm, and which of its patches are bare skin."""

from dataclasses import dataclass

import numpy as np

from terminal.engine.model import GRID, ShapeModel
from terminal.engine.reference import reference
from terminal.engine.surface import CELL, Surface, X, Y
from terminal.scan import Floats, Mask

PATCH_X, PATCH_Y = X[::2, ::2] + 0.75, Y[::2, ::2] + 0.75
FOREHEAD = PATCH_Y < -44
CORE = (PATCH_Y > -50) & (PATCH_Y < 12)  # seldom under hair, a beard, a hand or a mask
MOUTH = (np.abs(PATCH_X) < 36) & (PATCH_Y > -18) & (PATCH_Y < 45)
COVER_ROWS = 5  # parted lips, or an unusual nose, hide fewer
HAIR_TRUST = 0.4  # the mean over a stretch of forehead; skin has near 1, and hair near 0.1
ROUGH = 0.15
OUTLIER = 3.3  # standard deviations
OVERLAP = 6.0  # patches over which the coarse fit's errors are alike, so count as one


@dataclass(frozen=True, eq=False)
class Patches:
    offsets: Floats
    """GRID: mm behind the average face."""
    trust: Floats
    """GRID: 0 where unseen, and under hair."""

    @classmethod
    def of(cls, surface: Surface) -> "Patches":
        seen = (surface.seen & reference().seen).astype(np.float32)
        count = _quads(seen)
        offsets = _quads((surface.depth - reference().depth) * seen) / count.clip(1)
        trust = _quads(surface.trust * seen / np.float32(4)) * (count > 2)
        inside = (_quads(reference().trust) > 2).astype(np.float32)
        rough = pool(trust, 2) < HAIR_TRUST * pool(np.minimum(inside, pool(count, 2)), 2)
        # Hair hangs from above, and its edge lifts the patch below it too.
        hair = np.logical_or.accumulate((rough & FOREHEAD & (count > 0))[::-1])[::-1]
        return cls(offsets, trust * ~widen(hair))

    def bare(self) -> Mask:
        """(ROWS, COLUMNS): the cells that are smooth enough to be skin."""
        return np.asarray((self.trust >= ROUGH).repeat(2, 0).repeat(2, 1))

    def noise(self) -> float:
        """mm², from each patch's neighbours alone: a rough figure that needs no model."""
        steps = self.offsets[:, 1:-1] - (self.offsets[:, :-2] + self.offsets[:, 2:]) / 2
        flat = np.minimum(self.trust[:, :-2], self.trust[:, 2:]) > 0.7
        return float(np.median(steps[flat] ** 2) * 9) if flat.any() else 1.0


def hair(surface: Surface) -> Mask:
    """(ROWS, COLUMNS): the cells under a fringe, and any others too rough to be skin."""
    return surface.seen & ~Patches.of(surface).bare()


def skin(patches: Patches, model: ShapeModel) -> Mask:
    """(patches,): where a stiff face, grown outwards from the nose and eyes, fits the scan."""
    trust = patches.trust[model.patches]
    shape = patches.offsets[model.patches] - model.mean
    variance = model.coarse_leftover + np.float32(patches.noise()) / np.maximum(trust, 1e-6)
    bare = (trust > 0) & CORE[model.patches]
    for _ in range(3):
        weighted = model.coarse * (bare / variance / np.float32(OVERLAP))
        spread = np.linalg.inv(weighted @ model.coarse.T + np.eye(len(weighted), dtype="f4"))
        residual = shape - (spread @ (weighted @ shape)) @ model.coarse
        doubt = ((spread @ model.coarse) * model.coarse).sum(axis=0)
        bare = (trust > 0) & ~strays(residual / np.sqrt(variance + doubt), trust > 0, model)
    return np.asarray(bare)


def cover_edge(bare: Mask, model: ShapeModel) -> float | None:
    """The y at which something that lies across the mouth begins, given the patches of skin."""
    band = model.patches & MOUTH
    hidden = (on_grid(bare, model) * band).sum(axis=1) < 0.6 * band.sum(axis=1)
    return float(PATCH_Y[hidden][0, 0] - CELL) if hidden.sum() >= COVER_ROWS else None


def strays(deviations: Floats, seen: Mask, model: ShapeModel) -> Mask:
    """(patches,): those that lie too far off, and the neighbours of any cluster of them."""
    far = on_grid((np.abs(deviations) > OUTLIER) & seen, model)
    return np.asarray(((far > 0) | widen(pool(far) > 2.5))[model.patches])


def on_grid(values: "Floats | Mask", model: ShapeModel) -> Floats:
    grid = np.zeros(GRID, np.float32)
    grid[model.patches] = values
    return grid


def pool(grid: Floats, times: int = 1) -> Floats:
    """Sums over 3 x 3 patches."""
    for _ in range(times):
        across = grid.copy()
        across[:, 1:] += grid[:, :-1]
        across[:, :-1] += grid[:, 1:]
        grid = across.copy()
        grid[1:] += across[:-1]
        grid[:-1] += across[1:]
    return grid


def widen(mask: Mask) -> Mask:
    return pool(mask.astype(np.float32)) > 0


def _quads(cells: Floats) -> Floats:
    rows = cells[::2] + cells[1::2]
    return rows[:, ::2] + rows[:, 1::2]
