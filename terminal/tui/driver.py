"""Textual's terminal driver, mended in two ways for a terminal that stands unattended."""

import sys
from contextlib import suppress

from textual.drivers.linux_driver import LinuxDriver


class SturdyDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        # Textual draws on stderr, which a service sends to its journal.
        self._file = sys.__stdout__
        super().start_application_mode()

    def run_input_thread(self) -> None:
        """A key that is not UTF-8 would end the program, and leave a visitor at the shell."""
        while not self.exit_event.is_set():
            with suppress(ValueError, OverflowError):
                super().run_input_thread()
