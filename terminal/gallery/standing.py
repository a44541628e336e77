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
UNITS = {"d": DAY, "h": 3600.0, "min": 60.0}


class Standing:
    def __init__(self, store: Store, state: State) -> None:
        self._store, self._state = store, state

    @property
    def synced(self) -> bool:
        """Whether it ever has, since it was made or restored."""
        return bool(self._state.get(KEY, {}).get("synced"))

    def age(self) -> float:
        """Seconds since the last sync, or else since the first try. Infinite if nobody can tell.

        The time that a kiosk has run counts too, so a clock that is held back gains nothing.
        """
        held = self._state.get(KEY)
        if held is None:
            return 0.0
        if not held or time.time() < held["time"] - CLOCK_SLACK:
            return math.inf
        return max(0.0, time.time() - float(held["time"]), self._service() - float(held["service"]))

    def ago(self) -> str:
        """The last sync, as the status line and `doctor` give it."""
        age = self.age()
        if math.isinf(age) or not self.synced:
            return "unknown" if math.isinf(age) else "never"
        unit = next((unit for unit, length in UNITS.items() if age >= 2 * length), "s")
        return f"{age // UNITS.get(unit, 1):.0f} {unit} ago"

    def bar(self, days: float) -> str | None:
        """Why nobody may enter, if it has been out of touch for longer than this."""
        return OUT_OF_TOUCH if self.age() > days * DAY else None

    def begin(self) -> None:
        """Start the count, if this is the first try."""
        with self._store.transaction():
            if self._state.get(KEY) is None:
                self._note(synced=False)

    def renew(self) -> None:
        self._note(synced=True)

    def forfeit(self) -> None:
        """Until the next sync, its age is unknown."""
        self._state.set(KEY, {})

    def _note(self, synced: bool) -> None:
        self._state.set(KEY, {"time": time.time(), "service": self._service(), "synced": synced})

    def _service(self) -> float:
        return float(self._store.value("SELECT seconds FROM service"))
