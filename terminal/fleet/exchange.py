"""Bringing a gallery and the bucket to agree.

Each reading starts by writing a *pulse*: an entry of this gallery's own, with nothing in it. That
it is accepted shows that the servers are live, and all before it is then read. If the last pulse
has gone, so may anything else have, and the gallery reads all and offers all again.
"""

import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from nats.errors import MaxPayloadError

from terminal.fleet.bucket import LANES, PAGE, Bucket, Entry, together
from terminal.fleet.connection import UnsettledError
from terminal.fleet.outbox import Outbox
from terminal.fleet.parcel import pack, unpack
from terminal.fleet.record import UNKNOWN
from terminal.fleet.replica import Replica
from terminal.gallery.connection import DamagedError
from terminal.gallery.gallery import Gallery

PLACE = "fleet place"  # in the gallery's state
TRIES = 3  # to send one person in one exchange


class Place(NamedTuple):
    pulse: str
    """The name of this gallery's pulse."""
    written: int = 0
    """The revision of the last one."""
    read: int = 0
    """The revision up to which all has been merged."""


@dataclass
class Tally:
    """Counts of records."""

    sent: int = 0
    received: int = 0
    refused: int = 0
    """Those that the site's key did not seal."""
    held: dict[int, str] = field(default_factory=dict)
    """Why each of these people could not be sent."""
    changed: Callable[["Tally"], None] = lambda _: None
    """Called after each page."""


class Exchange:
    """Several may run on one gallery at once, such as a kiosk's and a command's."""

    def __init__(self, gallery: Gallery, bucket: Bucket, tally: Tally) -> None:
        self._gallery, self._bucket, self._tally = gallery, bucket, tally
        self._replica, self._outbox = Replica(gallery), Outbox(gallery.store)

    async def run(self) -> None:
        """Until the bucket holds all that can be sent, and all that it holds has been merged."""
        held, tries = self._tally.held, Counter[int]()
        held.clear()
        await self._read()
        while page := [k for k in self._outbox.newest(PAGE + len(held)) if k not in held][:PAGE]:
            for first in range(0, len(page), LANES):
                await together(*map(self._send, page[first : first + LANES]))
            await self._bucket.announce()
            await self._read()
            tries = Counter({key: tries[key] + 1 for key in page if key in self._outbox})
            for key in (key for key in tries if tries[key] >= TRIES):
                held.setdefault(key, "the bucket does not keep their record")

    async def _read(self) -> None:
        await self._bucket.confirm_key()
        place = await self._pulse()
        async for entries, reached in self._bucket.read(place.read, place.written):
            with self._gallery.transaction():
                place = self._advance(place, place._replace(read=reached))
                for entry in entries:
                    self._take(entry)
                if reached == place.written:
                    self._gallery.standing.renew()
            self._tally.refused += sum(entry.plain is None for entry in entries)
            self._tally.changed(self._tally)

    async def _pulse(self) -> Place:
        while True:
            place = self._place()
            last = await self._bucket.get(place.pulse) if place else None
            if place is None or (last.revision if last else 0) < place.written:
                self._start_over()
            elif written := await self._bucket.put(place.pulse, b"", last):
                with self._gallery.transaction():
                    return self._advance(place, place._replace(written=written))

    def _place(self) -> Place | None:
        stored = self._gallery.state.get(PLACE)
        return Place(*stored) if stored else None

    def _start_over(self) -> None:
        with self._gallery.transaction():
            self._gallery.state.set(PLACE, Place(f"pulse.{secrets.token_hex(8)}"))
            self._outbox.add_everyone()

    def _advance(self, old: Place, new: Place) -> Place:
        """Another exchange may have got further. A restore may have gone back, leaving a gap."""
        stored = self._place()
        if stored is None or stored.pulse != old.pulse or stored.read < old.read:
            raise UnsettledError("the gallery or the bucket was replaced during the sync")
        further = Place(new.pulse, max(stored.written, new.written), max(stored.read, new.read))
        self._gallery.state.set(PLACE, further)
        return new

    def _take(self, entry: Entry) -> bool:
        """Whether the entry lacks nothing that is known here. If it does, it is owed a mending."""
        key = self._bucket.key.person_at(entry.name)
        if key is None:
            return True
        if entry.plain is None:
            complete = self._replica.record(key) == UNKNOWN
        else:
            changed, complete = self._replica.take(key, unpack(entry.plain))
            self._tally.received += changed
        if complete:
            self._outbox.remove(key)
        else:
            self._outbox.add(key)
        return complete

    async def _send(self, key: int) -> None:
        name = self._bucket.key.name_of(key)
        if entry := await self._bucket.get(name):
            with self._gallery.transaction():
                if self._take(entry):
                    return
        try:
            if await self._bucket.put(name, pack(self._replica.parcel(key)), entry):
                self._tally.sent += 1
        except DamagedError as error:
            self._tally.held[key] = str(error)
        except MaxPayloadError:
            self._tally.held[key] = "their record is too large for the server: remove a template"
