"""The site's buckets on the server.

One small bucket says which key is the site's. The people are in another, named after that key, so
that a terminal with an old key can never make or fill the new one.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, TypeVar

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import JetStreamContext, errors
from nats.js.api import RawStreamMsg
from nats.js.kv import KeyValue

from terminal.fleet.connection import in_cluster
from terminal.fleet.sealing import SiteKey
from terminal.fleet.site import Site
from terminal.scan import InputError

Answer = TypeVar("Answer")

ANSWER_WITHIN = 5.0  # seconds
LANES = 8  # requests in flight while reading
PAGE = 64  # entries held at a time
OWNER = "key"  # the one entry of the small bucket


class WrongKeyError(InputError):
    pass


@dataclass(frozen=True)
class Entry:
    name: str
    revision: int
    plain: bytes | None
    """None if the site's key did not seal what is there, as when it was deleted or altered."""


class Bucket:
    """Every read goes to the bucket's leader, since a follower may be behind."""

    def __init__(self, client: Client, site: Site, key: SiteKey, values: KeyValue) -> None:
        self.client, self.site, self.key, self._values = client, site, key, values
        self._js, self._name = _jetstream(client), _name(site, key)
        self._news = f"faceterm.{self._name}"

    @classmethod
    async def open(cls, client: Client, site: Site, key: SiteKey) -> Self:
        """Makes it if need be. The first terminal to come claims the site for its key."""
        await _require_owner(client, site, key)
        return await cls.make(client, site, key)

    @classmethod
    async def make(cls, client: Client, site: Site, key: SiteKey) -> Self:
        """Whether or not this key is the site's yet."""
        return cls(client, site, key, await _key_value(client, site, _name(site, key)))

    async def take_over(self) -> None:
        """Make this key the site's, and delete from the servers what other keys sealed."""
        owners = await _key_value(self.client, self.site, self.site.bucket)
        await owners.put(OWNER, self.key.seal(OWNER, b""))
        names: list[str] = []
        while page := await self._js.streams_info(offset=len(names)):
            names += [(stream.config.name or "").removeprefix("KV_") for stream in page]
        for name in names:
            if name.startswith(f"{self.site.bucket}_") and name != self._name:
                await self._js.delete_key_value(name)

    async def confirm_key(self) -> None:
        await _require_owner(self.client, self.site, self.key)

    async def get(self, name: str) -> Entry | None:
        with suppress(errors.NotFoundError):
            subject = f"$KV.{self._name}.{name}"
            entry = self._entry(await self._js.get_last_msg(f"KV_{self._name}", subject))
            return entry if entry.name == name else Entry(name, entry.revision, None)
        return None

    async def put(self, name: str, plain: bytes, over: Entry | None) -> int | None:
        """The new revision, or None if someone else has written there since `over` was read."""
        with suppress(errors.KeyWrongLastSequenceError):
            sealed = self.key.seal(name, plain)
            return await self._values.update(name, sealed, last=over.revision if over else 0)
        return None

    async def read(self, after: int, last: int) -> AsyncIterator[tuple[list[Entry], int]]:
        """The entries between two revisions, in pages, each with how far all have been given.

        A key-value watcher cannot start from a revision, and buffers what it is sent. Here the
        range is cut into lanes, and each asks for its next entry when there is room for it.
        """
        edges = [after + (last - after) * lane // LANES for lane in range(LANES + 1)]
        lanes = [(done, end) for done, end in pairwise(edges) if done < end]
        page: list[Entry] = []
        while lanes:
            entries = await together(*(self._next(done) for done, _ in lanes))
            steps = [(entry, end) for entry, (_, end) in zip(entries, lanes, strict=True)]
            page += [entry for entry, end in steps if entry.revision <= end]
            lanes = [(entry.revision, end) for entry, end in steps if entry.revision < end]
            if len(page) >= PAGE or not lanes:
                yield page, lanes[0][0] if lanes else last
                page = []

    async def announce(self) -> None:
        """Wake the other terminals. One that misses this finds the change at its next look."""
        await self.client.publish(self._news)

    async def listen(self, wake: Callable[[], None]) -> None:
        async def heard(_: Msg) -> None:
            wake()

        await self.client.subscribe(self._news, cb=heard)

    async def _next(self, after: int) -> Entry:
        stream, everything = f"KV_{self._name}", f"$KV.{self._name}.>"
        entry = self._entry(await self._js.get_msg(stream, after + 1, everything, next=True))
        if entry.revision <= after:
            raise errors.Error("it went backwards")
        return entry

    def _entry(self, message: RawStreamMsg) -> Entry:
        name = (message.subject or "").removeprefix(f"$KV.{self._name}.")
        return Entry(name, message.seq or 0, self.key.unseal(name, message.data or b""))


async def together(*requests: Awaitable[Answer]) -> list[Answer]:
    """As `gather`, but none is left running when another fails."""
    tasks = [asyncio.ensure_future(request) for request in requests]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


def _name(site: Site, key: SiteKey) -> str:
    return f"{site.bucket}_{key.fingerprint}"


def _jetstream(client: Client) -> JetStreamContext:
    return client.jetstream(timeout=ANSWER_WITHIN)


async def _key_value(client: Client, site: Site, name: str) -> KeyValue:
    with suppress(errors.BucketNotFoundError):
        return await _jetstream(client).key_value(name)
    replicas = site.replicas or (3 if in_cluster(client) else 1)
    return await _jetstream(client).create_key_value(bucket=name, replicas=replicas)


async def _require_owner(client: Client, site: Site, key: SiteKey) -> None:
    if not await is_claimed(client, site, key):
        owners = await _key_value(client, site, site.bucket)
        await owners.create(OWNER, key.seal(OWNER, b""))


async def is_claimed(client: Client, site: Site, key: SiteKey) -> bool:
    """Whether the site has a key yet. Raises WrongKeyError if it has another."""
    try:
        owners = await _jetstream(client).key_value(site.bucket)
        sealed = (await owners.get(OWNER)).value
    except (errors.BucketNotFoundError, errors.KeyNotFoundError):
        return False
    if key.unseal(OWNER, sealed or b"") is None:
        raise WrongKeyError(
            f"{site.key_file} is not the site's key: copy the present one from another terminal, "
            "or if this is the right one, run `faceterm sync --rebuild`"
        )
    return True
