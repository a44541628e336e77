"""What commands and scripts ask of a fleet. Each call connects, finishes its job and returns."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from nats.aio.client import Client

from terminal.fleet.bucket import Bucket, is_claimed
from terminal.fleet.connection import UnsettledError, connected
from terminal.fleet.exchange import Exchange, Tally
from terminal.fleet.outbox import Outbox
from terminal.fleet.sealing import SiteKey
from terminal.fleet.site import Site
from terminal.fleet.twins import Twins
from terminal.gallery.files import draft_of, publish
from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import fresh_digits

PATIENCE = 30.0  # seconds from the first trouble; a cluster elects a new leader in about ten
PAUSE = 0.25


def sync(
    gallery: Gallery, site: Site, model: Path | None = None, tally: Tally | None = None
) -> Tally:
    """Raises InputError if it cannot be finished. What it had done by then is kept."""
    counts, key = tally or Tally(), SiteKey.read(site.key_file)

    async def exchange(client: Client) -> None:
        await Exchange(gallery, await Bucket.open(client, site, key), counts).run()

    gallery.standing.begin()
    _patiently(site, exchange)
    Twins(gallery, model).compare()
    if len(Outbox(gallery.store)) > len(counts.held):  # flags
        _patiently(site, exchange)
    return counts


def replace_key(site: Site) -> None:
    """Put a new key in the key file, once the servers have made its bucket. `take_over` is next."""
    with draft_of(site.key_file) as draft:
        draft.write_text(fresh_digits())
        _patiently(site, lambda client: Bucket.make(client, site, SiteKey.read(draft)))
        publish(draft, site.key_file)


def take_over(site: Site) -> None:
    """Give the site to the key in the file. Each terminal that has that key refills the bucket."""
    key = SiteKey.read(site.key_file)

    async def claim(client: Client) -> None:
        await (await Bucket.make(client, site, key)).take_over()

    _patiently(site, claim)


def probe(site: Site) -> None:
    """Raises InputError unless a sync could start now. It changes nothing."""
    key = SiteKey.read(site.key_file)
    _patiently(site, lambda client: is_claimed(client, site, key), patience=0)


def _patiently(
    site: Site, work: Callable[[Client], Awaitable[object]], patience: float = PATIENCE
) -> None:
    """Waits out an election, but not a site where no server answers at all."""

    async def attempt() -> None:
        async with connected(site) as client:
            await work(client)

    deadline = None
    while True:
        try:
            return asyncio.run(attempt())
        except UnsettledError:
            deadline = deadline or time.monotonic() + patience
            if time.monotonic() >= deadline:
                raise
            time.sleep(PAUSE)
