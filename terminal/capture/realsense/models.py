"""The resolution and preset that suit a face on each model."""

from collections.abc import Iterable
from dataclasses import dataclass

from terminal.capture.realsense.messages import Mode

SLOWEST_FPS = 15  # below this, a visit has too few frames to fuse


@dataclass(frozen=True)
class Tuning:
    mode: Mode
    preset: str


# The resolutions are those at which the maker says each imager measures best. The presets favour
# fill over confidence, since fusing frames removes noise but cannot fill a hole.
WIDE = Tuning(Mode(848, 480, 30), "medium_density")
MODELS = {
    "D405": Tuning(WIDE.mode, "default"),
    "D41": Tuning(Mode(1280, 720, 30), "medium_density"),
    "D45": Tuning(WIDE.mode, "high_density"),
}


def tuning_for(model: str) -> Tuning:
    return next((tuning for part, tuning in MODELS.items() if part in model), WIDE)


def nearest_mode(wanted: Mode, offered: Iterable[Mode]) -> Mode:
    """The wanted mode, or what a slow link such as USB 2 offers in its place."""

    def shortfall(mode: Mode) -> tuple[bool, int, int]:
        pixels = abs(mode.width * mode.height - wanted.width * wanted.height)
        return mode.fps < SLOWEST_FPS, pixels, abs(mode.fps - wanted.fps)

    return min(offered, key=shortfall)
