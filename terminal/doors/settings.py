"""The `[relay]`, `[osdp]` and `[mqtt]` sections. An output is on if its section is there."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from terminal.doors.card_formats import CardFormat

BAUD_RATES = (9600, 19200, 38400, 57600, 115200, 230400)  # all that OSDP allows
THIS_COMPUTER = ("127.0.0.1", "::1", "localhost")
PLAIN_PORT, TLS_PORT = 1883, 8883


class Polarity(StrEnum):
    HIGH = "high"
    LOW = "low"


@dataclass(frozen=True)
class RelaySettings:
    pin: Annotated[int, Meta(ge=2, le=27)]
    """The GPIO number, not the place on the header."""
    active: Polarity
    """The level that opens the door. It has no default, since a wrong one holds the door open."""
    seconds: Annotated[float, Meta(ge=0.05, le=60)] = 3.0


@dataclass(frozen=True)
class OsdpSettings:
    port: Path
    key_file: Path
    address: Annotated[int, Meta(ge=0, le=126)] = 0
    baud: int = 9600
    format: CardFormat = CardFormat.WIEGAND_26
    hexadecimal: bool = False
    """Whether the gallery's card numbers are, since 1234 may be either."""

    def __post_init__(self) -> None:
        if self.baud not in BAUD_RATES:
            raise ValueError(f"baud must be one of {', '.join(map(str, BAUD_RATES))}")


@dataclass(frozen=True)
class MqttSettings:
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool | None = None
    ca_file: Path | None = None
    discovery: str = "homeassistant"
    """Home Assistant's discovery prefix, or empty for no discovery."""

    def __post_init__(self) -> None:
        if not self.host or set(self.host) & set("/@ ") or self.host.count(":") == 1:
            raise ValueError(
                "host is a name or an address alone; port and tls are keys of their own"
            )
        if self.password and not self.username:
            raise ValueError("a password needs a username")
        if self.ca_file and self.tls is False:
            raise ValueError("ca_file is of no use with tls = false; remove one of them")
        if set(self.discovery) & set("+#\0"):
            raise ValueError("discovery is a topic, and cannot hold + or #")

    @property
    def encrypted(self) -> bool:
        """Names and the password cross a network in clear only if the settings say so."""
        if self.tls is not None:
            return self.tls
        return bool(self.ca_file) or self.port == TLS_PORT or self.host not in THIS_COMPUTER

    @property
    def address(self) -> tuple[str, int]:
        return self.host, self.port or (TLS_PORT if self.encrypted else PLAIN_PORT)
