"""What commands print: results on stdout, everything else on stderr."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

Item = TypeVar("Item")

NOT_ACCEPTED = 1
BAD_INPUT = 2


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
    """The items, with a bar on stderr while they last, if someone is watching."""
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, total=total, description=label)
