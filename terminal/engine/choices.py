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
