"""Textual's terminal driver, mended for a terminal that stands unattended."""

import io
import os
import sys
from contextlib import suppress

from textual.drivers.linux_driver import LinuxDriver


class Output(io.TextIOWrapper):
    """Textual's writer would die with the terminal, and the program then waits on it for ever."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


class SturdyDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        # Textual draws on stderr, which a service sends to its journal.
        assert sys.__stdout__
        stdout = io.FileIO(sys.__stdout__.fileno(), "w", closefd=False)
        self._file = Output(io.BufferedWriter(stdout), "utf-8", "replace")
        self._app.set_interval(1, self._leave_if_hung_up)
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        """A key that is not UTF-8 would end the program, and leave a visitor at the shell."""
        while not self.exit_event.is_set():
            with suppress(ValueError, OverflowError):
                super().run_input_thread()

    def _leave_if_hung_up(self) -> None:
        if not os.isatty(self.fileno):
            self._app.exit(return_code=1)
