"""The screen goes to stdout, and the logs to stderr."""

import logging
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

HELD = 200  # of the latest log records


@contextmanager
def screen_apart_from_logs() -> Iterator[None]:
    """Logs that would be written over the screen are held until it closes."""
    stderr, held = sys.stderr, deque[str](maxlen=HELD)

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            line = f"faceterm: {self.format(record)}\n"
            if stderr.isatty():
                held.append(line)
            else:
                print(line, end="", file=stderr, flush=True)

    logging.root.addHandler(handler := Handler())
    # Textual draws on this stream, which a service sends to its journal.
    original, sys.__stderr__ = sys.__stderr__, sys.__stdout__  # type: ignore[misc]
    try:
        yield
    finally:
        sys.__stderr__ = original  # type: ignore[misc]
        logging.root.removeHandler(handler)
        stderr.writelines(held)
