"""The choices that an operator makes: how strict to be, and which matcher to use."""

from enum import StrEnum


class Level(StrEnum):
    CONVENIENT = "convenient"
    STANDARD = "standard"
    STRICT = "strict"


class Method(StrEnum):
    CASCADE = "cascade"
    PROFILE_ICP = "profile-icp"
    ANNEAL_SIM = "anneal-sim"


# What each paper compares its method with. The first of each is the method itself.
VARIANTS: dict[Method, tuple[str, ...]] = {
    Method.CASCADE: (),
    Method.PROFILE_ICP: ("union", "no-rejection", "a", "b", "sum", "profile"),
    Method.ANNEAL_SIM: ("c+e+u+f+m", "c+e+u+f", "u+m", "c", "e", "u", "f", "m"),
}
