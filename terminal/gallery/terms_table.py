"""Many people's cards, PINs, hours and dates, from a CSV file."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path

from terminal.capture.formats.table import read_table
from terminal.gallery import names
from terminal.gallery.credentials import vetted_pin
from terminal.gallery.gallery import Gallery
from terminal.gallery.terms import NOTHING, Terms, read_terms
from terminal.gallery.times import DayOrder, read_date
from terminal.scan import InputError

MOST_ROWS = 10_000  # a kiosk on the same gallery waits while they are written
MOST_FAULTS = 10  # in one message
SPELLINGS = {
    "card": "card card_number card_no card_id badge badge_number badge_no badge_id",
    "pin": "pin pin_code pin_number",
    "hours": "hours access_hours schedule",
    "valid_from": "from valid_from start start_date first_day",
    "valid_until": "until valid_until valid_to to end end_date last_day expires expiry expiry_date",
}
COLUMNS = {heading: term for term, text in SPELLINGS.items() for heading in text.split()}
# Passing over such a column could leave someone with more than they were meant to have.
MEANT_FOR_US = re.compile(
    r"(^|_)(cards?|badge|pins?|hours?|(week)?days|valid\w*|expir\w*|until|starts?|ends?)($|_)"
)
SWITCHES = re.compile(r"(^|_)((en|dis)abled|(in)?active|blocked|suspended|revoked)($|_)")
MARKED_AS_TEXT = re.compile(r"""="(.*)"|'(.*)""")  # the two ways to keep a leading zero
SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d")


@dataclass(frozen=True)
class Entry:
    place: str = field(compare=False)
    name: str = field(compare=False)
    terms: Terms
    pin: str | None = field(repr=False)
    """Until it is hashed, which is too slow to do before the whole file is known to be sound."""

    def hashed(self) -> "Entry":
        terms = Terms({**self.terms.changes, **read_terms(pin=self.pin).changes})
        return replace(self, terms=terms, pin=None)


class Faults(list[str]):
    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.append(f"{place}: {error}")
        if len(self) == MOST_FAULTS:
            self.settle()

    def settle(self) -> None:
        if self:
            raise InputError(f"nothing was changed. {'. '.join(self)}")


def read_entries(
    path: Path, order: DayOrder | None = None, today: date | None = None
) -> tuple[list[Entry], list[str]]:
    """One entry a person, and the headings of the columns that were passed over."""
    rows = read_table(path, ["name"])
    if not 0 < len(rows) <= MOST_ROWS:
        raise InputError(f"{path} has {len(rows):,} rows; give from 1 to {MOST_ROWS:,} at a time")
    columns, others = _columns(path, rows[0].cells)
    texts = [{t: _text(row.cells[h]) for t, h in columns.items() if row.cells[h]} for row in rows]
    order = order or _order_shown(each.get(t, "") for each in texts for t in SPELLINGS if "_" in t)
    read_day = cache(partial(_day, order=order, today=today))
    entries, faults = dict[str, Entry](), Faults()
    for row, given in zip(rows, texts, strict=True):
        with faults.at(row.place):
            entry = _entry(row.place, row.cells["name"], given, read_day)
            if entries.setdefault(names.fold(entry.name), entry) != entry:
                raise InputError(f"{entry.name!r} is on an earlier line too; keep one")
    faults.settle()
    return list(entries.values()), others


def apply_entries(gallery: Gallery, entries: Sequence[Entry], add: bool) -> int:
    """All or nothing. Returns how many people were added."""
    faults, keys, before = Faults(), list[int](), gallery.people.count()
    wanted = {entry.terms.changes.get("card") for entry in entries} - {None}
    with gallery.transaction():
        for entry in entries:
            with faults.at(entry.place):
                keys.append(key := _key(gallery, entry, add))
                card = gallery.credentials.of(key).card
                if card in wanted and entry.terms.changes.get("card", card) != card:
                    read_terms(card="").apply(gallery, key)  # so that two people can swap
        faults.settle()
        for entry, key in zip(entries, keys, strict=True):
            with faults.at(entry.place):
                entry.terms.apply(gallery, key)
        faults.settle()
        return gallery.people.count() - before


def _key(gallery: Gallery, entry: Entry, add: bool) -> int:
    if person := gallery.people.find(entry.name):
        return person.key
    # Without both they could not enter, so the row is a slip of the pen or a sheet's total.
    if not (add and entry.terms.changes.get("card") and entry.terms.changes.get("pin_hash")):
        remedy = "give them a card and a PIN" if add else "give --add"
        raise InputError(f"nobody is named {entry.name!r}; mend the name, or {remedy}")
    return gallery.people.add(entry.name).key


def _entry(place: str, name: str, given: dict[str, str], read_day: Callable[[str], date]) -> Entry:
    pin = given.pop("pin", None)
    if pin is not None and pin.lower() not in NOTHING:
        try:
            pin = vetted_pin(re.sub(r"[.,]00?$|[ ,.'](?=\d{3})", "", pin))
        except InputError as error:
            raise InputError(f"{error}; format the column as text, to keep leading zeros") from None
    return Entry(place, names.tidy(name), read_terms(**given, read_day=read_day), pin)


def _columns(path: Path, headings: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """The heading of each term that is there, and the other headings."""
    columns, others = dict[str, str](), []
    known = "card, pin, hours, from or until"
    for heading in headings:
        words = "_".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", heading)))
        if term := COLUMNS.get(words):
            if columns.setdefault(term, heading) != heading:
                raise InputError(f"{path}: {columns[term]} and {heading} are one thing; keep one")
        elif SWITCHES.search(words):
            raise InputError(f"{path}: remove the column {heading}: that is for people disable")
        elif MEANT_FOR_US.search(words) or get_close_matches(words, COLUMNS, cutoff=0.8):
            raise InputError(f"{path}: head the column {heading} as {known}, or remove it")
        elif heading != "name":
            others.append(heading)
    if not columns:
        raise InputError(f"{path}: no column is headed {known}; add one")
    return columns, others


def _text(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell)  # full-width digits, and no-break spaces
    marked = MARKED_AS_TEXT.fullmatch(cell)
    return (marked[1] or marked[2] or cell) if marked else cell


def _day(text: str, order: DayOrder | None, today: date | None) -> date:
    try:
        return read_date(text, order, today)
    except InputError as error:
        slashed = order is None and SLASHED.match(text) and re.search(r"\d{4}", text)
        raise InputError(f"{error}{', or give --dates' if slashed else ''}") from None


def _order_shown(dates: Iterable[str]) -> DayOrder | None:
    """One 31/12/2030 tells how the file means 01/02/2030, unless another says otherwise."""
    pairs = [(int(m[1]), int(m[2])) for m in map(SLASHED.match, dates) if m]
    day_first, month_first = any(a > 12 for a, _ in pairs), any(b > 12 for _, b in pairs)
    if day_first == month_first:
        return None
    return DayOrder.DAY_FIRST if day_first else DayOrder.MONTH_FIRST
