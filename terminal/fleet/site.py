"""The `[fleet]` section of the settings."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta


@dataclass(frozen=True, kw_only=True)
class Site:
    servers: tuple[str, ...] = field(repr=False)  # an address may hold a password
    key_file: Path
    bucket: str = "faceterm"
    replicas: Annotated[int, Meta(ge=1, le=5)] | None = None
    """Of a new bucket. By default, three in a cluster and otherwise one."""
    offline_days: Annotated[float, Meta(gt=0, le=36_500)] = 7.0
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    credentials_file: Path | None = None
    ca_file: Path | None = None
    cert_file: Path | None = None
    cert_key_file: Path | None = None

    def __post_init__(self) -> None:
        if not self.servers:
            raise ValueError("servers is empty; list them, as in ['nats://10.0.0.5:4222']")
        for server in self.servers:
            address(server)
        if not re.fullmatch("[A-Za-z0-9-]{1,64}", self.bucket):
            raise ValueError("a bucket's name has up to 64 letters, digits and hyphens")
        if (self.username is None) != (self.password is None):
            raise ValueError("username and password go together; set both")
        if self.cert_key_file and not self.cert_file:
            raise ValueError("cert_key_file needs its cert_file")

    @property
    def tls(self) -> bool:
        """One sign of it is enough, so that no server of the site is spoken to in the clear."""
        secure = any(url(server).startswith("tls:") for server in self.servers)
        return secure or bool(self.ca_file or self.cert_file)


def url(server: str) -> str:
    scheme, _, rest = server.strip().rpartition("://")
    return f"{scheme.lower() or 'nats'}://{rest}"


def address(server: str) -> str:
    """A server as messages name it, without any password."""
    try:
        parts = urlsplit(url(server))
        sound = parts.scheme in ("nats", "tls") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or parts.path.strip("/") or re.search(r"[\s,]", parts.hostname or ""):
        raise ValueError("each of servers looks like 'nats://HOST:4222' or 'tls://HOST:4222'")
    return parts.netloc.rpartition("@")[2]
