"""Pictures of a face."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from terminal.engine import regions
from terminal.engine.profile import central_profile
from terminal.engine.registration import Face
from terminal.engine.surface import CELL, Surface, X, Y
from terminal.gallery.files import draft_of, publish

LIGHT = np.array([-0.35, -0.45, -0.82])  # towards a lamp above and to the left of the camera
EXTENT = (X[0, 0] - CELL / 2, X[0, -1] + CELL / 2, Y[-1, 0] + CELL / 2, Y[0, 0] - CELL / 2)
BLUE, ORANGE, GREEN = "#0072b2", "#d55e00", "#009e73"  # apart for the colour-blind


def draw_shaded(axes: Axes, surface: Surface) -> None:
    """As the camera would see it, in millimetres from the nose. Unseen cells are left blank."""
    down, across = np.gradient(np.where(surface.seen, surface.depth, np.nan), CELL)
    normals = np.nan_to_num(np.stack([across, down, -np.ones_like(down)], axis=-1))
    lit = (normals @ LIGHT / np.linalg.norm(normals, axis=-1)).clip(0, 1)
    picture = np.ma.masked_where(~surface.seen, 0.1 + 0.8 * lit**1.5)
    axes.imshow(picture, cmap="gray", vmin=0, vmax=1, extent=EXTENT, interpolation="bilinear")


def plot_faces(faces: Sequence[tuple[str, Face]], path: Path) -> None:
    """A PNG with a row for each named face, which only its owner can read."""
    figure = Figure(figsize=(13, 4.4 * len(faces)), layout="constrained")
    rows = figure.subfigures(len(faces), squeeze=False)[:, 0]
    for row, (name, face) in zip(rows, faces, strict=True):
        row.suptitle(ascii(name)[1:-1] if not name.isprintable() else name, parse_math=False)
        front, side, parts, trust = row.subplots(1, 4, sharey=True, width_ratios=(3, 2, 3, 3))
        _draw_landmarks(front, side, face.surface)
        _draw_regions(parts, face.surface)
        weights = np.ma.masked_where(~face.surface.seen, face.surface.trust)
        row.colorbar(trust.imshow(weights, vmin=0, vmax=1, extent=EXTENT), shrink=0.7)
        trust.set_title("Trust in each cell")
    with draft_of(path) as draft:
        figure.savefig(draft, format="png", dpi=90)
        publish(draft, path)


def _draw_landmarks(front: Axes, side: Axes, surface: Surface) -> None:
    x, y, z = surface.tip()
    draw_shaded(front, surface)
    front.axvline(0, color=BLUE, linewidth=1, label="symmetry plane")
    front.plot(x, y, "o", color=ORANGE, label="nose tip")
    front.set(title="Face", xlabel="mm", ylabel="mm")
    front.legend(loc="lower left", fontsize="small")
    side.plot(*central_profile(surface).T[::-1], ".", color=BLUE, markersize=3)
    side.plot(z, y, "o", color=ORANGE)
    side.set(title="Profile", xlabel="depth, mm", xlim=(-15, 85), aspect="equal")


def _draw_regions(axes: Axes, surface: Surface) -> None:
    draw_shaded(axes, surface)
    outlined = {
        "A, forehead and eyes": (regions.A, BLUE),
        "B, nose": (regions.B, ORANGE),
        "F, whole face": (regions.F, GREEN),
    }
    for label, (region, colour) in outlined.items():
        axes.contour(X, Y, region, levels=[0.5], colors=colour, linewidths=1.2)
        axes.plot([], [], color=colour, label=label)
    axes.set(title="Regions", xlim=EXTENT[:2], ylim=EXTENT[2:])
    axes.legend(loc="lower left", fontsize="small")
