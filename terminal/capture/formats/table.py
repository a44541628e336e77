"""CSV tables, as people type them and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from terminal.capture.formats.disk import read_text
from terminal.scan import InputError

_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 50


@dataclass(frozen=True)
class Row:
    place: str
    """The file and line, to begin a message with."""
    cells: dict[str, str]
    """Trimmed text under every heading. Headings are in lower case, with _ for spaces."""


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the first line that has the required headings, which each row must fill.

    Any separator, a byte order mark, titles, empty rows and repeated headers make no difference.
    """
    lines = io.StringIO(read_text(path), newline="").readlines()
    start, separator, headings = _find_header(path, lines, required)
    rows = []
    for place, cells in _records(path, lines, start + 1, separator):
        if not any(cells) or (_heading(cells[0]) == headings[0] and _repeats(cells, headings)):
            continue
        if any(cells[len(headings) :]):
            raise InputError(
                f"{place}: more cells than headings; quote any cell that holds {separator!r}"
            )
        cells += [""] * len(headings)
        row = Row(place, {name: cell for name, cell in zip(headings, cells, strict=False) if name})
        for name in required:
            if not row.cells[name]:
                raise InputError(f"{place}: the {name} is empty; fill it in or remove the row")
        rows.append(row)
    return rows


def _find_header(
    path: Path, lines: list[str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_MAX_TITLE_LINES]):
        # The commonest first: with one required heading, a wrong separator could also fit.
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = next(
                csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), []
            )
            headings = [_heading(cell) for cell in cells]
            if not set(required) <= set(headings):
                continue
            for name in filter(None, headings):
                if headings.count(name) > 1:
                    raise InputError(f"{path}: two columns are headed {name}; rename one")
            return number, separator, headings
    raise InputError(f"{path}: no header row names {' and '.join(required)}; add one at the top")


def _records(
    path: Path, lines: list[str], start: int, separator: str
) -> Iterator[tuple[str, list[str]]]:
    # Not strict, which would refuse a space after a closing quote. A line added at the end shows
    # an unclosed quote instead: it is swallowed.
    reader = csv.reader([*lines[start:], "\n", "\n"], delimiter=separator, skipinitialspace=True)
    place = f"{path}, line {start + 1}"
    try:
        for cells in reader:
            if cells and start + reader.line_num > len(lines):
                raise csv.Error("a quote is never closed")
            yield place, [cell.strip() for cell in cells]
            place = f"{path}, line {start + reader.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{place}: {error}; mend the quotes on that line") from None


def _heading(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lstrip("#\ufeff").strip().casefold())


def _repeats(cells: list[str], headings: list[str]) -> bool:
    return [_heading(cell) for cell in cells] == headings
