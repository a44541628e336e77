"""What terminals tell each other of one person, and how two tellings become one.

`merge` is commutative, associative and idempotent. So terminals that have heard the same records
agree, whatever the order, and an old record that is heard again changes nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

WAYS_IN = ("card", "pin_hash")  # having none of these is stricter, unlike having no date or hours


class Part(NamedTuple):
    revision: int
    value: str | None = None


UNTOUCHED = Part(0)


@dataclass(frozen=True)
class Record:
    parts: Mapping[str, Part] = field(default_factory=dict)
    """By the names in `terminal.gallery.revisions`, leaving out those that are untouched."""
    erased: bool = False

    def __getitem__(self, name: str) -> Part:
        return self.parts.get(name, UNTOUCHED)

    @property
    def revisions(self) -> dict[str, int]:
        return {name: part.revision for name, part in self.parts.items()}


UNKNOWN, ERASED = Record(), Record(erased=True)


def merge(ours: Record, theirs: Record) -> Record:
    if ours.erased or theirs.erased:
        return ERASED
    names = ours.parts.keys() | theirs.parts.keys()
    return Record({name: _settle(name, ours[name], theirs[name]) for name in names})


def _settle(name: str, one: Part, other: Part) -> Part:
    """The higher revision wins, and then the stricter value, or else the last in order."""
    if one.revision != other.revision:
        return one if one.revision > other.revision else other
    if one.value is None or other.value is None:
        return Part(one.revision, None if name in WAYS_IN else one.value or other.value)
    return min(one, other) if name == "valid_until" else max(one, other)
