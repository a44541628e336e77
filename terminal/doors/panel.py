"""The terminal as an OSDP card reader. The panel at the other end decides."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

import osdp
from osdp import Capability, CompletionStatus, LibFlag, commands

from terminal.doors.link import FRESH, TICK, Link, LinkError, Notice, UndeliveredError
from terminal.doors.serial_line import SerialLine
from terminal.doors.settings import OsdpSettings
from terminal.gallery.files import draft_of, publish

DEFAULT_KEY = bytes(range(0x30, 0x40))  # the one that the standard prints
# Each with its compliance level and count. Panels take a refused light or beep for a fault.
CAPABILITIES = [
    (Capability.CardDataFormat, 1, 0),
    (Capability.LEDControl, 1, 1),
    (Capability.AudibleControl, 1, 1),
]
SILENT = "the panel is not polling; check the wiring, the address and the baud rate"
INSECURE = "there is no secure channel; turn it on at the panel, with the same key"

log = logging.getLogger(__name__)
osdp.set_log_handler(lambda _address, _level, message, *_: log.debug("%s", message))


class Panel(Link):
    def __init__(
        self, settings: OsdpSettings, take_key: Callable[[bytes], None] | None = None
    ) -> None:
        """With `take_key` the reader has no key yet, and lets the panel give it one."""
        self._settings, self._take_key, self._expires = settings, take_key, 0.0
        self._insecure = False
        self._fates: SimpleQueue[CompletionStatus] = SimpleQueue()
        key = None if take_key else _read_key(settings.key_file)
        self._line = SerialLine(settings)
        flags = [LibFlag.InstallMode if take_key else LibFlag.EnforceSecure]
        self._reader = osdp.PeripheralDevice(
            osdp.PDInfo(settings.address, self._line, key, flags=flags, baud_rate=settings.baud),
            osdp.PDCapabilities([*CAPABILITIES]),
            command_handler=self._obey,
            event_completion_handler=self._settle,
        )
        self._reader.start()

    def tend(self) -> str | None:
        self._line.check()
        while self._reader.get_command(timeout=-1):
            pass  # libosdp keeps every command until it is fetched
        # Its `is_online` lags by 8 s. A panel with another key goes quiet, and that is the cause.
        if time.monotonic() - self._line.answered < FRESH:
            self._insecure = not self._reader.is_sc_active()
            return INSECURE if self._insecure else None
        return INSECURE if self._insecure else SILENT

    def send(self, notice: Notice) -> None:
        read, self._expires = self._card_read(notice), notice.expires
        self._fates = SimpleQueue()
        self._reader.submit_event(read)
        with suppress(Empty):
            self._fates.put(self._fates.get(timeout=max(notice.expires - time.monotonic(), 0)))
        self._reader.flush_events()  # or it would open the door whenever the panel came back
        if self._fates.empty() or self._fates.get() is not CompletionStatus.Ok:
            raise UndeliveredError("the panel did not fetch the card number in time")

    def close(self) -> None:
        with closing(self._line):
            self._reader.teardown()

    def _card_read(self, notice: Notice) -> osdp.events.CardRead:
        layout = self._settings.format
        if notice.card is None:
            raise UndeliveredError("the person has no card; give one with faceterm people access")
        if not (self._settings.hexadecimal or notice.card.isdigit()):
            raise UndeliveredError("the card number has letters; set osdp.hexadecimal = true")
        try:
            data = layout.pack(int(notice.card, 16 if self._settings.hexadecimal else 10))
        except ValueError as error:
            raise UndeliveredError(f"{error}; mend the card or osdp.format") from None
        kind = osdp.CardFormat.Wiegand if layout.has_parity else osdp.CardFormat.Unspecified
        return osdp.events.CardRead(format=kind, data=data, bits=layout.bits)

    def _settle(self, _: osdp.Event, fate: CompletionStatus) -> None:
        if fate is CompletionStatus.Ok:
            self._line.limit_last_reply(self._expires)
        self._fates.put(fate)

    def _obey(self, command: osdp.Command) -> osdp.Command | None:
        match command:
            case commands.Keyset(data=key) if self._take_key:
                self._take_key(key)
            case commands.Status(type=osdp.StatusReportType.Local):
                return commands.Status(type=command.type, report=bytes(2))  # tamper, power
            case commands.LED() | commands.Buzzer():
                pass
            case _:  # a new key, address or baud rate would be forgotten at the next start
                raise osdp.NakError(osdp.NakCode.Record)
        return None


def pair(settings: OsdpSettings, seconds: float) -> None:
    """Waits for a panel to give this reader its key, and writes the key file."""
    path, deadline, keys = settings.key_file, time.monotonic() + seconds, list[bytes]()
    if path.exists():
        raise LinkError(f"{path} exists, and a key is never replaced; delete it to pair anew")
    with draft_of(path) as draft, closing(Panel(settings, keys.append)) as panel:
        while not keys:
            trouble = panel.tend() or "turn on key installation at the panel"
            if time.monotonic() > deadline:
                raise LinkError(f"no key came in {seconds:g} s: {trouble}")
            time.sleep(TICK)
        draft.write_text(keys[0].hex() + "\n")
        publish(draft, path)
        deadline = time.monotonic() + FRESH  # for the panel to try the new key
        while panel.tend() and time.monotonic() < deadline:
            time.sleep(TICK)


def _read_key(path: Path) -> bytes:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            digits = re.sub(r"[\s:-]", "", file.read(1000))
    except OSError as error:
        remedy = "write the panel's key in it, or run faceterm door pair"
        raise LinkError(f"cannot read {path}: {error.strerror}; {remedy}") from None
    if not re.fullmatch("[0-9a-fA-F]{32}", digits):
        raise LinkError(f"{path} is not an OSDP key; it must hold 32 hexadecimal digits")
    key = bytes.fromhex(digits)
    if key == DEFAULT_KEY or len(set(key)) == 1:
        raise LinkError(f"anyone can guess the key in {path}; make one with openssl rand -hex 16")
    return key
