"""Logs go to stderr while the screen is up, unless that would write over it."""

import logging
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

HELD = 200  # of the latest records, until the screen closes


@contextmanager
def logs_off_screen() -> Iterator[None]:
    stderr = logging.StreamHandler(sys.stderr)  # made now, since Textual replaces sys.stderr
    stderr.setFormatter(logging.Formatter("faceterm: %(message)s"))
    held = deque[logging.LogRecord](maxlen=HELD)

    def hold(record: logging.LogRecord) -> bool:
        stderr.format(record)  # which keeps a traceback as text, so that its frames can go
        record.exc_info = None
        held.append(record)
        return False

    if sys.stderr.isatty():
        stderr.addFilter(hold)
    logging.root.addHandler(stderr)
    try:
        yield
    finally:
        logging.root.removeHandler(stderr)
        for record in held:
            stderr.emit(record)
