"""The pictures that explain a decision."""

import numpy as np

from terminal.engine.decision import Thresholds
from terminal.kiosk.explanation import Comparison
from terminal.scan import Floats
from terminal.tui.drawing.canvas import blank
from terminal.tui.drawing.inks import Hue, Pixels, ink
from terminal.tui.drawing.shading import resample

AGREES, DIFFERS = 1.0, 2.5  # mm: a depth camera's noise, and how far two people's faces lie apart
PROFILE_HEIGHT, PROFILE_DEPTH = 170.0, 55.0  # mm shown; depth is stretched to fill the width
GAUGE_MARGIN = 3.0  # of score, on each side of the thresholds


def gauge(score: float, limits: Thresholds, height: int, width: int) -> Pixels:
    """The three verdicts as a band, with a needle through it that stops at either end."""
    scores = np.linspace(limits.reject - GAUGE_MARGIN, limits.accept + GAUGE_MARGIN, width)
    verdicts = np.array([ink(hue) for hue in (Hue.RED, Hue.AMBER, Hue.GREEN)])
    pixels = blank(height, width)
    pixels[height // 2 :] = verdicts[np.digitize(scores, [limits.reject, limits.accept])]
    needle = max(int(np.searchsorted(scores, score, side="right")) - 1, 0)
    pixels[0, max(needle - 1, 0) : needle + 2] = pixels[:, needle] = ink(Hue.GREY)
    return pixels


def profiles(comparison: Comparison, height: int, width: int) -> Pixels:
    """The template as a silhouette facing left, and the visitor as a line over it."""
    rows = ((np.arange(height) + 0.5) / height - 0.5) * PROFILE_HEIGHT
    columns = np.arange(width) + 0.5

    def edge(profile: Floats) -> Floats:
        """(height, 1): the column at which each row meets the face, or NaN."""
        if not len(profile):
            return np.full((height, 1), np.nan, np.float32)
        depth = np.interp(rows, profile[:, 0], profile[:, 1], np.nan, np.nan)
        return np.asarray((depth[:, None] + 6) / PROFILE_DEPTH * width)

    solid = np.nan_to_num(np.clip(columns - edge(comparison.template_profile) + 0.5, 0, 1))
    probe = edge(comparison.probe_profile)
    reach = 0.5 + np.abs(np.nan_to_num(np.gradient(probe, axis=0))) / 2  # joins a steep line up
    line = np.abs(columns - probe) <= reach
    return np.where(line, ink(Hue.BLUE), ink(Hue.GREY, 0.3 * solid))


def differences(comparison: Comparison, height: int, width: int) -> Pixels:
    """Green where the two faces agree, through amber, to red where they do not."""
    gaps = np.abs(comparison.differences)
    scale = min(height / gaps.shape[0], width / gaps.shape[1])
    known = resample(np.isfinite(gaps).astype(np.float32), height, width, scale)
    gap = resample(np.nan_to_num(gaps), height, width, scale) / np.maximum(known, 1e-3)
    # Agreement is dark and difference bright, so the map reads without its colours too.
    bands = [ink(Hue.GREEN, 0.3 + 0.15 * gap / AGREES), ink(Hue.AMBER, 0.8), ink(Hue.RED)]
    return np.where(known > 0.5, np.choose(np.digitize(gap, [AGREES, DIFFERS]), bands), np.uint8(0))
