"""What commands print: results on stdout, everything else on stderr."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

NOT_ACCEPTED = 1
BAD_INPUT = 2
QUIET = 15.0  # seconds between lines of progress in a log


def plain(text: str) -> str:
    """Text that a terminal shows and cannot obey, whatever a file's name holds."""
    escaped = (c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)
    return "".join(escaped)


def show(as_json: bool, fields: Mapping[str, object], line: str) -> None:
    """One result, for a script or for a person."""
    print(json.dumps(fields, allow_nan=False) if as_json else plain(line), flush=True)


def complain(problem: object) -> None:
    print(f"faceterm: {plain(str(problem))}", file=sys.stderr, flush=True)


def progress(items: Iterable[Item], label: str, total: int) -> Iterator[Item]:
    """The items, with a bar on stderr while they last, or in a log a line now and then."""
    if total < 2 or not sys.stderr.isatty():

        def log(done: int) -> None:
            print(f"{label}: {done:,} of {total:,}", file=sys.stderr, flush=True)

        yield from _counted(items, log, QUIET)
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True, soft_wrap=True),
        auto_refresh=False,  # its thread would stop the work from being forked
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(label, total=total)
        yield from _counted(items, lambda done: bar.update(task, completed=done, refresh=True), 0.1)


def _counted(items: Iterable[Item], tell: Callable[[int], None], seconds: float) -> Iterator[Item]:
    told = monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        if monotonic() > told + seconds:
            tell(done)
            told = monotonic()


def tell_of_compiling() -> Callable[[str], None]:
    """A watcher of kernels: one line when compiling starts, and on a screen one for each stage."""
    stages: set[str] = set()

    def tell(module: str) -> None:
        if not stages:
            notice = "Compiling for this machine: once for each part, and for under a minute."
            print(notice, file=sys.stderr, flush=True)
        if module not in stages and sys.stderr.isatty():
            print(f"  {module.removeprefix('terminal.')}", file=sys.stderr, flush=True)
        stages.add(module)

    return tell
