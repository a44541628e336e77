"""A pause after too many failures in a row, which a restart does not clear."""

from collections.abc import Callable

from terminal.gallery.state import State

FAILURES = 5
PAUSE = 30.0


class Lockout:
    def __init__(
        self, state: State, key: str, clock: Callable[[], float], longest: float = PAUSE
    ) -> None:
        """Each pause is twice the last, up to `longest` seconds, until a success."""
        self._state, self._key, self._clock, self._longest = state, key, clock, longest
        self._failures: int
        self._until: float
        self._failures, self._until = state.get(key, (0, 0.0))
        if self._until > (latest := clock() + self._pause()):
            self._until = latest  # saved, or the pause would start again with each new Lockout
            state.set(key, (self._failures, latest))

    def left(self) -> float:
        """Seconds of pause to go."""
        now = self._clock()
        # A clock that was set back must not shut the door for years.
        self._until = min(self._until, now + self._pause()) if self._until > now else 0.0
        return max(self._until - now, 0.0)

    def fail(self) -> bool:
        """Counts a failure, and says whether it starts a pause."""
        self._failures += 1
        pauses = self._failures % FAILURES == 0
        self._until = self._clock() + self._pause() if pauses else 0.0
        self._state.set(self._key, (self._failures, self._until))
        return pauses

    def clear(self) -> None:
        if self._failures:
            self._failures, self._until = 0, 0.0
            self._state.delete(self._key)

    def _pause(self) -> float:
        doublings = min(self._failures // FAILURES - 1, 20)
        return min(PAUSE * 2.0**doublings, self._longest)
