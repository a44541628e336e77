"""What either method needs of a template, made when first wanted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from terminal.engine.icp import tangent_planes
from terminal.engine.matching import Roster
from terminal.engine.papers.hausdorff import profile_by_row
from terminal.engine.papers.skin import Skin
from terminal.scan import Floats

CACHED = 512  # templates, at 186 kB each; FRGC's 466 people fit


@dataclass(frozen=True, eq=False)
class Target:
    planes: Floats
    profile: Floats
    noise: float


def targets(roster: Roster, blur: float) -> Callable[[int], Target]:
    """By row. Threads may share it."""

    @lru_cache(CACHED)
    def target(row: int) -> Target:
        skin = Skin.of(roster.surface(row), blur)
        return Target(tangent_planes(skin.surface), profile_by_row(skin.surface), skin.noise)

    return target
