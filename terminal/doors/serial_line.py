"""The RS-485 line to a panel, as libosdp's thread uses it."""

import math
import time

from osdp import Channel
from serial import Serial

from terminal.doors.link import LinkError
from terminal.doors.settings import OsdpSettings

WRITE_WITHIN = 0.2  # seconds; OSDP's limit for a reply


class SerialLine(Channel):
    def __init__(self, settings: OsdpSettings) -> None:
        self.answered = -math.inf
        """When the panel last asked something new, which shows that it hears us too."""
        self._name, self._failure = settings.port, ""
        self._reply, self._reply_expires = b"", math.inf
        try:
            self._port = Serial(
                str(settings.port),
                settings.baud,
                timeout=0,
                write_timeout=WRITE_WITHIN,
                exclusive=True,
            )
        except OSError as error:
            raise LinkError(
                f"cannot open {settings.port} ({error}); check the adapter, the group dialout, "
                "and that no other program holds it"
            ) from error

    def check(self) -> None:
        """Raises what went wrong on libosdp's thread."""
        if self._failure:
            raise LinkError(f"lost {self._name} ({self._failure}); check the adapter")

    def limit_last_reply(self, expires: float) -> None:
        """libosdp repeats a reply for as long as the panel asks again, even a card read."""
        self._reply_expires = expires

    def read(self, max_bytes: int) -> bytes:
        try:
            return self._port.read(max_bytes)
        except OSError as error:
            self._failure = str(error)
            return b""

    def write(self, buf: bytes) -> int:
        now = time.monotonic()
        if buf != self._reply:
            self._reply, self._reply_expires, self.answered = bytes(buf), math.inf, now
        try:
            if now <= self._reply_expires:
                self._port.write(buf)
        except OSError as error:
            self._failure = str(error)
        return len(buf)

    def flush(self) -> None:
        self.read(4096)

    def close(self) -> None:
        self._port.close()
