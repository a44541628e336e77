"""Events for scripts and spreadsheets."""

import csv
import re
from collections.abc import Iterable
from dataclasses import fields
from typing import TextIO

from terminal.gallery.events import Event
from terminal.gallery.times import stamp

# What begins a formula, at the start of a cell or where another locale's separator would end it.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def event_fields(event: Event) -> dict[str, object]:
    return vars(event) | {"time": stamp(event.time)}


def write_csv(events: Iterable[Event], file: TextIO) -> int:
    """Returns how many were written."""
    writer, count = csv.writer(file), 0
    writer.writerow(field.name for field in fields(Event))
    for event in events:
        writer.writerow(map(inert, event_fields(event).values()))
        file.flush()
        count += 1
    return count


def inert(cell: object) -> object:
    return FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
