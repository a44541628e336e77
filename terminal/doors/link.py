"""What every output is told, and what it must be able to do."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import UTC, datetime

FRESH = 2.0  # seconds for which the visitor is surely still at the door
TICK = 0.02  # seconds between two calls of `tend`
TEST = "test"


@dataclass(frozen=True)
class Notice:
    """All that leaves the terminal of a visit. It holds no face and no score."""

    kind: str
    """A Decision, or TEST."""
    reason: str
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    person: str | None = None
    card: str | None = field(default=None, repr=False)
    expires: float = field(default_factory=lambda: _in(FRESH))

    @property
    def stale(self) -> bool:
        return time.monotonic() > self.expires


class LinkError(Exception):
    """The link is broken, and must be opened anew. The message ends with a remedy."""


class UndeliveredError(Exception):
    """One notice did not arrive, though the link may be sound."""


class Link(ABC):
    """An open connection to something outside. One thread uses it, so any call may block."""

    @property
    def busy(self) -> bool:
        """Whether it is still acting on a notice."""
        return False

    @abstractmethod
    def tend(self) -> str | None:
        """Keeps the link going. Says what is amiss at the far end, or None if it is ready."""

    @abstractmethod
    def send(self, notice: Notice) -> None:
        """Delivers it before it is stale, or never."""

    @abstractmethod
    def close(self) -> None: ...


def _in(seconds: float) -> float:
    return time.monotonic() + seconds
