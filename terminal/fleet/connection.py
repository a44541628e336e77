"""Reaching one of the site's NATS servers, and saying why not."""

import asyncio
import random
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import nats.errors
import nats.js.errors
from nats.aio.client import Client, RawCredentials

from terminal.fleet.site import Site, address, url
from terminal.scan import InputError

TROUBLES = (nats.errors.Error, OSError)  # which take in time-outs and TLS
CREDENTIALS = re.compile(
    r"BEGIN NATS USER JWT-*\s+([\w.-]+)\s.*BEGIN USER NKEY SEED-*\s+(SU[A-Z2-7]{56})\b", re.DOTALL
)


class UnreachableError(InputError):
    """The servers gave no service. They may when they are tried again."""


class UnsettledError(UnreachableError):
    """A server was there, but the bucket was not ready, as when a cluster is electing a leader."""


@asynccontextmanager
async def connected(site: Site) -> AsyncIterator[Client]:
    """A client that never reconnects: after any break, the bucket must be looked at afresh."""
    client = await _connect(site)
    try:
        if not (in_cluster(client) or client._server_info.get("jetstream")):
            raise UnreachableError("the NATS server's JetStream is off: see docs/fleet.md")
        yield client
    except nats.errors.Error as error:
        raise UnsettledError(f"the NATS servers did not serve the bucket: {why(error)}") from error
    finally:
        with suppress(*TROUBLES):
            await asyncio.wait_for(client.close(), 1)


def in_cluster(client: Client) -> bool:
    return bool(client._server_info.get("cluster"))  # nats-py has no public way to ask


def why(error: BaseException) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}); check ca_file"
    if isinstance(error, ssl.SSLError | nats.errors.SecureConnWantedError):
        return "TLS failed; check that the server has it, and whether it wants a cert_file"
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error, ConnectionRefusedError):
        return "nothing is listening there"
    if isinstance(error, nats.js.errors.ServiceUnavailableError):
        return "JetStream is off, or too few servers of the cluster are up"
    if "authorization violation" in str(error).lower():
        return "it refused the credentials"
    return str(getattr(error, "description", None) or error).removeprefix("nats: ")


async def _connect(site: Site) -> Client:
    tls = _tls(site) if site.tls else None
    credentials = _credentials(site.credentials_file) if site.credentials_file else None
    troubles: dict[str, BaseException] = {}
    for server in random.sample(site.servers, len(site.servers)):
        client, where = Client(), address(server)

        async def note(error: Exception, where: str = where) -> None:
            troubles.setdefault(where, error)

        try:
            await client.connect(
                url(server),
                error_cb=note,
                allow_reconnect=False,
                max_reconnect_attempts=1,  # 0 would try for ever
                reconnect_time_wait=0,
                no_echo=True,
                tls=tls,
                user=site.username,
                password=site.password,
                token=site.token,
                user_credentials=credentials,
            )
            return client
        except TROUBLES as error:
            await note(error)
            with suppress(*TROUBLES):
                await client.close()
    causes = "; ".join(f"{where}: {why(error)}" for where, error in sorted(troubles.items()))
    raise UnreachableError(f"cannot reach a NATS server: {causes}")


def _tls(site: Site) -> ssl.SSLContext:
    file = site.ca_file
    try:
        context = ssl.create_default_context(cafile=file)
        if file := site.cert_file:
            context.load_cert_chain(file, site.cert_key_file, password="")  # and never a prompt
    except OSError as error:
        cause = "not PEM, or its key does not fit" if isinstance(error, ssl.SSLError) else None
        raise InputError(f"cannot use {file} for TLS: {cause or error.strerror}") from error
    return context


def _credentials(file: Path) -> RawCredentials:
    """Read here, because nats-py reads for ever in a file without its headings."""
    try:
        found = CREDENTIALS.search(file.read_text("utf-8-sig", errors="replace"))
    except OSError as error:
        raise InputError(f"cannot read the credentials {file}: {error.strerror}") from error
    if not found:
        raise InputError(f"{file} holds no user JWT and seed: give a .creds file, as nsc writes")
    return RawCredentials(f"BEGIN NATS USER JWT\n{found[1]}\nBEGIN USER NKEY SEED\n{found[2]}\n")
