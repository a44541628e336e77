"""Logs go to stderr while the screen is up, unless that would write over it."""

import logging
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

HELD = 200  # of the latest records, until the screen closes


@contextmanager
def logs_off_screen() -> Iterator[None]:
    stderr, held = sys.stderr, deque[str](maxlen=HELD)  # Textual replaces sys.stderr

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            line = f"faceterm: {self.format(record)}\n"
            if stderr.isatty():
                held.append(line)
            else:
                print(line, end="", file=stderr, flush=True)

    logging.root.addHandler(handler := Handler())
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        stderr.writelines(held)
