"""Groups of probes, by the manifest's other columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from terminal.scan import Doubles, Mask

MOST_GROUPS = 12
ANGLES = ("yaw", "pitch", "roll")  # a turn is as hard one way as the other


def groups(rows: Sequence[Mapping[str, str]]) -> dict[str, dict[str, Mask]]:
    """For each heading that tells the rows apart, which rows are in each of its groups."""
    found = {}
    for heading in dict.fromkeys(heading for row in rows for heading in row):
        cells = np.array([row.get(heading, "").casefold() for row in rows], dtype=object)
        blank = cells == ""
        distinct, numbers = len(set(cells[~blank])), _numbers(cells)
        if numbers is not None and distinct > MOST_GROUPS:
            parts = _quartiles(np.abs(numbers) if heading in ANGLES else numbers)
        elif distinct <= max(MOST_GROUPS, len(rows) / 2):  # not a file name or a remark
            parts = _commonest(cells, blank)
        else:
            continue
        parts = {label: part for label, part in (parts | {"(blank)": blank}).items() if part.any()}
        if len(parts) > 1:
            found[heading] = parts
    return found


def _numbers(cells: Sequence[str] | np.ndarray) -> Doubles | None:
    try:
        numbers = np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
    except ValueError:
        return None
    return None if np.isinf(numbers).any() else numbers


def _quartiles(numbers: Doubles) -> dict[str, Mask]:
    edges = np.unique(np.nanquantile(numbers, [0, 0.25, 0.5, 0.75, 1], method="nearest"))
    return {
        f"{low:.10g} to {high:.10g}": (numbers >= low) & ((numbers < high) | (high == edges[-1]))
        for low, high in pairwise(edges)
    }


def _commonest(cells: np.ndarray, blank: Mask) -> dict[str, Mask]:
    common = [label for label, _ in Counter(cells[~blank]).most_common(MOST_GROUPS)]
    rest = ~blank & ~np.isin(cells, common)
    return {label: cells == label for label in common} | {"(others)": rest}
