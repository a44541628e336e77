"""What a running kiosk does between frames: keeping up with the gallery, and expiring the old."""

import math
import time
from collections.abc import Callable, Iterable

from terminal.kiosk.doorkeeper import fault
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.view import StatusItem

REFRESH, EXPIRE = 0.5, 60.0  # seconds

Reporter = Callable[[], Iterable[StatusItem]]
"""Entries for the status line. It is called twice a second on the kiosk's thread."""


def notice(events_days: int, unseen_days: int | None) -> str:
    """What someone agrees to when they enrol."""
    unseen = f", or until you have not come for {unseen_days} days" if unseen_days else ""
    return (
        "This site's terminals will store your name and the 3D shape of your face, but no "
        f"photograph, to recognise you at the door. Both are kept until you ask to be erased"
        f"{unseen}. The time of each visit is logged for {events_days} days of the terminal's use."
    )


class Upkeep:
    def __init__(
        self,
        kiosk: Kiosk,
        events_days: int = 90,
        unseen_days: int | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._kiosk, self._limits, self._clock = kiosk, (events_days, unseen_days), clock
        self.notice = notice(events_days, unseen_days)
        self.reporters: list[Reporter] = []
        self.people = 0
        self.status: tuple[StatusItem, ...] = ()
        self._refreshed = self._expired = -math.inf
        self._troubles: dict[str, StatusItem] = {}

    def tick(self) -> None:
        """Never raises: a chore that fails shows on the status line, and is tried again."""
        now = self._clock()
        if now - self._expired >= EXPIRE:
            self._expired = now
            retention = self._kiosk.recogniser.gallery.retention
            self._try("retention", lambda: retention.apply(*self._limits))
        if now - self._refreshed >= REFRESH:
            self._refreshed = now
            self._try("gallery", self._refresh)
            items: list[StatusItem] = []
            self._try("status", lambda: items.extend(i for r in self.reporters for i in r()))
            self.status = (*items, *self._troubles.values())

    def _refresh(self) -> None:
        kiosk, people = self._kiosk, self._kiosk.recogniser.gallery.people
        kiosk.recogniser.matcher()  # now, rather than while a visitor waits
        self.people = people.count()
        named = kiosk.explanation.people if kiosk.explanation else ()
        if any(people.get(person.key) is None for person in named):
            kiosk.forget()

    def _try(self, chore: str, action: Callable[[], object]) -> None:
        try:
            action()
        except Exception as error:
            if chore not in self._troubles:
                fault(chore, error)
            self._troubles[chore] = StatusItem(chore, "failing", ok=False)
        else:
            self._troubles.pop(chore, None)
