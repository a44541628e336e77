"""When a gallery was last known to agree with its fleet."""

import math
import time

from terminal.gallery.retention import DAY
from terminal.gallery.state import State
from terminal.gallery.store import Store

OUT_OF_TOUCH = "this terminal is out of sync"
KEY = "fleet standing"
# A board with no clock battery starts up to an hour behind, and a wrong zone accounts for more.
CLOCK_SLACK = DAY


class Standing:
    def __init__(self, store: Store, state: State) -> None:
        self._store, self._state = store, state

    def age(self) -> float | None:
        """Seconds since the last sync: None if it never had one, and infinite if nobody can tell.

        The time that a kiosk has run counts too, so a clock that is held back gains nothing.
        """
        held = self._state.get(KEY)
        if held is None:
            return None
        if not held or time.time() < held["time"] - CLOCK_SLACK:
            return math.inf
        return max(0.0, time.time() - float(held["time"]), self._service() - float(held["service"]))

    def bar(self, days: float) -> str | None:
        """Why nobody may enter, if the last sync is older than this.

        A gallery that has never synced holds nobody whom another terminal could have revoked.
        """
        return OUT_OF_TOUCH if (self.age() or 0) > days * DAY else None

    def renew(self) -> None:
        self._state.set(KEY, {"time": time.time(), "service": self._service()})

    def forfeit(self) -> None:
        """Until the next sync, its age is unknown."""
        self._state.set(KEY, {})

    def _service(self) -> float:
        return float(self._store.value("SELECT seconds FROM service"))
