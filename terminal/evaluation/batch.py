"""Work on many scans: every core busy, results in order, and no bad file stopping the rest."""

import gc
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from terminal.capture.replay import NO_HINTS, Hints, read_scan
from terminal.engine.code import Code, encode
from terminal.engine.model import ShapeModel
from terminal.engine.registration import Face, NoFaceError, register
from terminal.engine.surface import Surface
from terminal.scan import InputError
from terminal.workers import start_worker

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

AHEAD = 4  # results that may wait for each core, so that one slow scan idles none

_inherited: Callable[[Any], Any]  # a forked worker's work, which then need not be pickled


def cores() -> int:
    """How many this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item]
) -> Generator[Outcome, None, None]:
    """`map`, with a thread for each core. Memory does not grow with the number of items."""
    return _spread(work, items, may_fork=False)


def in_processes(
    work: Callable[[Item], Outcome], items: Iterable[Item]
) -> Generator[Outcome, None, None]:
    """`in_order` without the GIL, which a scan holds for a third of its time.

    Workers are forked, so they start at once with the kernels loaded, and `work` may be a closure.
    It must change nothing that the caller reads, and touch no gallery file. Where a fork is not
    safe, threads do the work.
    """
    return _spread(work, items, may_fork=True)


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


def acquire_template(
    path: Path | str, hints: Hints, model: ShapeModel
) -> tuple[Surface, Code] | NoFaceError | InputError:
    """All of an enrolment that needs no gallery, and so can be done on any core."""
    face = acquire(path, hints)
    try:
        return (face.surface, encode(face.surface, model)) if isinstance(face, Face) else face
    except NoFaceError as error:
        return NoFaceError(str(error))


def _spread(
    work: Callable[[Item], Outcome], items: Iterable[Item], may_fork: bool
) -> Generator[Outcome, None, None]:
    items = iter(items)
    # The first may have kernels to compile, which Ctrl-C can stop on this thread alone.
    yield from map(work, islice(items, 1))
    opening = list(islice(items, cores()))
    items, workers = chain(opening, items), len(opening)
    if workers < 2:
        yield from map(work, items)
        return
    pool: ThreadPoolExecutor | ProcessPoolExecutor = ThreadPoolExecutor(workers)
    if may_fork and _single_threaded():
        pool = ProcessPoolExecutor(workers, get_context("fork"), _inherit, (work,))
        work = _do_inherited
    pending: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise ChildProcessError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _single_threaded() -> bool:
    """A lock held by another thread, be it Open3D's or BLAS's, would stay held in a fork."""
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def _inherit(work: Callable[[Any], Any]) -> None:
    global _inherited
    _inherited = work
    gc.freeze()  # the parent's garbage is the parent's to close
    start_worker()


def _do_inherited(item: Any) -> Any:
    return _inherited(item)
