"""Cards and PINs for a kiosk with no screen: the lines that arrive on standard input."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread

LONGEST = 200  # bytes in a line


@contextmanager
def typed_lines(enter: Callable[[str], None]) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(OSError):  # there may be no standard input
            source = sys.stdin.fileno()
            if not os.isatty(source) or stack.enter_context(_unechoed(source)):
                Thread(target=_read, args=(source, enter), name="keypad", daemon=True).start()
        yield


def _read(source: int, enter: Callable[[str], None]) -> None:
    # Unbuffered, since Python cannot exit while a thread holds a buffer's lock.
    with suppress(OSError), open(source, "rb", buffering=0, closefd=False) as lines:
        while line := lines.readline(LONGEST):
            enter(line.decode(errors="replace"))


@contextmanager
def _unechoed(terminal: int) -> Iterator[bool]:
    """Whether the terminal is ours to read. A job in the background would be stopped for it."""
    if sys.platform == "win32" or os.tcgetpgrp(terminal) != os.getpgrp():
        yield False
        return
    import termios

    usual = termios.tcgetattr(terminal)
    silent = [*usual[:3], usual[3] & ~termios.ECHO, *usual[4:]]
    termios.tcsetattr(terminal, termios.TCSAFLUSH, silent)
    try:
        yield True
    finally:
        with suppress(termios.error):  # it may have hung up
            termios.tcsetattr(terminal, termios.TCSAFLUSH, usual)
