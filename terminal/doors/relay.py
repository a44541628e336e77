"""A relay on a Raspberry Pi's GPIO pin."""

import os
import time

from gpiozero import OutputDevice

from terminal.doors.link import Link, LinkError, Notice
from terminal.doors.settings import Polarity, RelaySettings
from terminal.engine.decision import Decision

# gpiozero would otherwise try others in turn, none of which works on a Pi 5, and hide the cause.
os.environ.setdefault("GPIOZERO_PIN_FACTORY", "lgpio")


class Relay(Link):
    def __init__(self, settings: RelaySettings) -> None:
        """Switches it off, whatever state another process left it in."""
        self._seconds, self._until = settings.seconds, 0.0
        high = settings.active is Polarity.HIGH
        try:
            self._coil = OutputDevice(settings.pin, active_high=high, initial_value=False)
        except Exception as error:  # each pin library has errors of its own
            raise LinkError(
                f"cannot use GPIO {settings.pin} ({error}); it takes a Raspberry Pi, the group "
                "gpio, a writable working folder, and no other program on the pin"
            ) from error

    @property
    def busy(self) -> bool:
        return bool(self._until)

    def tend(self) -> None:
        if self._until and time.monotonic() >= self._until:
            self._release()

    def send(self, notice: Notice) -> None:
        if notice.kind == Decision.ERROR:
            self._release()
        else:
            self._coil.on()
            self._until = time.monotonic() + self._seconds

    def close(self) -> None:
        try:
            self._release()
        finally:
            self._coil.close()

    def _release(self) -> None:
        self._coil.off()
        self._until = 0.0
