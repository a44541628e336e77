"""A running kiosk's part in its fleet: a thread that syncs, and the limit on time out of touch."""

import asyncio
import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

from terminal.fleet.bucket import Bucket, WrongKeyError
from terminal.fleet.connection import UnreachableError, UnsettledError, connected
from terminal.fleet.exchange import Exchange, Tally
from terminal.fleet.outbox import Outbox
from terminal.fleet.sealing import SiteKey
from terminal.fleet.site import Site
from terminal.fleet.twins import Twins
from terminal.gallery.gallery import Gallery
from terminal.gallery.retention import DAY
from terminal.gallery.revisions import SEEN_EVERY
from terminal.kiosk.runner import Runner
from terminal.kiosk.view import StatusItem
from terminal.scan import InputError

# All in seconds.
POLL = 0.05  # between looks at the outbox, which other processes fill too
PULSE = 15.0  # between exchanges when nothing happens
RETRY = 1.0
HEAD_START = 3.0  # for revocations to arrive before a kiosk that has been off admits anyone
RECENT = 4 * PULSE

TWINS_AT_ONCE = 10  # comparisons between two exchanges

WORDS: dict[type, str] = {
    WrongKeyError: "wrong key",
    UnreachableError: "offline",
    UnsettledError: "offline",
}

log = logging.getLogger(__name__)


class Service:
    """Syncs on a thread of its own, for as long as it is entered."""

    def __init__(self, gallery: Gallery, site: Site, model: Path | None = None) -> None:
        self._gallery, self._site, self._twins = gallery, site, Twins(gallery, model)
        self._tally, self._flagged = Tally(), 0
        self.trouble: Exception | None = None
        self.tried = Event()
        """Set once the first exchange has ended, well or not."""
        self._stopping = Event()
        self._thread = Thread(target=lambda: asyncio.run(self._run()), name="fleet", daemon=True)

    def __enter__(self) -> "Service":
        self._gallery.standing.begin()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def status(self) -> Iterator[StatusItem]:
        standing, trouble = self._gallery.standing, self.trouble
        said = ["admitting nobody"] if standing.bar(self._site.offline_days) else []
        if trouble:
            said.append(WORDS.get(type(trouble), "failing"))
        if self._tally.held:
            said.append(f"{len(self._tally.held)} unsent")
        yield StatusItem("sync", ", ".join([standing.ago(), *said]), ok=not said)
        if self._flagged:
            yield StatusItem("flagged", str(self._flagged), ok=False)

    def unheard(self) -> float:
        """For retention. A door tells of a visit within a week, or later if it is cut off."""
        standing = self._gallery.standing
        if not standing.synced or standing.age() > RECENT:
            return math.inf
        return SEEN_EVERY + self._site.offline_days * DAY

    async def _run(self) -> None:
        work = asyncio.create_task(self._keep_trying())
        while not self._stopping.is_set():
            await asyncio.sleep(POLL)
        work.cancel()

    async def _keep_trying(self) -> None:
        while not self._stopping.is_set():
            try:
                await self._follow()
            except Exception as error:
                if str(error) != str(self.trouble):
                    log.error("sync: %s", error, exc_info=not isinstance(error, InputError))
                self.trouble = error
            self.tried.set()
            await asyncio.sleep(RETRY)

    async def _follow(self) -> None:
        """The key is read at each connection, so a new one needs no restart."""
        self._flagged = self._gallery.flags.count()
        key, outbox, news = SiteKey.read(self._site.key_file), Outbox(self._gallery.store), Event()
        async with connected(self._site) as client:
            bucket = await Bucket.open(client, self._site, key)
            await bucket.listen(news.set)
            while True:
                news.clear()
                stamp, refused = outbox.stamp(), self._tally.refused
                await Exchange(self._gallery, bucket, self._tally).run()
                if self._tally.refused > refused:
                    log.error("sync: refused a record that the site's key did not seal")
                self.tried.set()
                more = await asyncio.to_thread(self._twins.compare, TWINS_AT_ONCE)
                if self.trouble:
                    log.warning("sync: in touch again")
                self.trouble, self._flagged = None, self._gallery.flags.count()
                due = time.monotonic() + (0 if more else PULSE)
                while time.monotonic() < due and client.is_connected and not news.is_set():
                    restored = not self._gallery.standing.synced
                    if restored or outbox.stamp() != stamp:
                        break
                    await asyncio.sleep(POLL)


@contextmanager
def syncing(runner: Runner, site: Site, model: Path | None) -> Iterator[None]:
    """Make a kiosk one of the site's. Enter this before the runner starts."""
    gallery = runner.gallery
    SiteKey.read(site.key_file)  # a mistake in the settings is better told now
    with Service(gallery, site, model) as service:
        runner.kiosk.doorkeeper.rules.append(lambda *_: gallery.standing.bar(site.offline_days))
        runner.upkeep.reporters.append(service.status)
        gallery.retention.unheard = service.unheard
        service.tried.wait(HEAD_START)
        yield
