"""Work on many scans: every core busy, results in order, and no bad file stopping the rest."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import TypeVar

from terminal.capture.replay import NO_HINTS, Hints, read_scan
from terminal.engine.registration import Face, NoFaceError, register
from terminal.scan import InputError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

AHEAD = 4  # results that may wait for each core, so that one slow scan idles none


def cores() -> int:
    """How many this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item]
) -> Generator[Outcome, None, None]:
    """`map`, on every core. Memory does not grow with the number of items."""
    items, workers = iter(items), cores()
    # The first may have kernels to compile, which Ctrl-C can stop on this thread alone.
    yield from map(work, items if workers == 1 else islice(items, 1))
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def acquire(
    path: Path | str, hints: Hints = NO_HINTS, when_read: Callable[[], None] = lambda: None
) -> Face | NoFaceError | InputError:
    """The face in a file, or why there is none. An InputError names the file."""
    try:
        scan = read_scan(path, hints)
        when_read()
        return register(scan)
    except (NoFaceError, InputError) as error:
        return type(error)(str(error))  # without the traceback, which holds the frames
    except Exception as error:
        return InputError(f"{path}: could not be processed: {error!r}")
