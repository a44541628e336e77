"""Dates and times: stored as seconds, shown in the local zone, and read as people type them."""

import re
import warnings
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum

from terminal.scan import InputError

DAYS_BACK = {"today": 0, "yesterday": 1, "tomorrow": -1}
UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
YEARS = range(1971, 9999)  # that every platform can turn into seconds in any zone


class DayOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def stamp(when: datetime) -> str:
    return when.astimezone().isoformat(timespec="milliseconds")


def clock_time(when: datetime) -> str:
    return f"{when.astimezone():%Y-%m-%d %H:%M:%S}"


def read_date(text: str, order: DayOrder | None = None, today: date | None = None) -> date:
    """A day in any spelling that has one meaning, or that `order` gives one.

    `today` is the site's, which may not be the computer's.
    """
    return _read(text, time.min, order, today).date()


def read_moment(text: str, *, end: bool = False) -> datetime:
    """A date, a time, both, or an age such as `2h`. With `end`, a date means its last instant."""
    if age := re.fullmatch(r"(\d{1,4}) ?([smhdw])", text.strip().lower()):
        return datetime.now(UTC) - timedelta(**{UNITS[age[2]]: int(age[1])})
    if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text.strip()):
        text = f"{date.today()} {text}"
    when = _read(text, time.max if end else time.min)
    if when.year not in YEARS:
        raise InputError(f"{text!r} is too far off: give a year from {YEARS[0]} to {YEARS[-1]}")
    return when.astimezone()


def _read(
    text: str, unstated: time, order: DayOrder | None = None, today: date | None = None
) -> datetime:
    from dateutil.parser import parse

    text = text.strip()
    if text.lower() in DAYS_BACK:
        day = (today or date.today()) - timedelta(DAYS_BACK[text.lower()])
        return datetime.combine(day, unstated)
    unclear = InputError(f"{text[:60]!r} is not a whole date: write it as in 2030-12-31")
    if len(text) > 60 or not re.search(r"\d{4}", text):
        raise unclear
    # A year comes before its month, and dates with dots begin with the day everywhere.
    year_first, dotted = re.match(r"\d{4}", text), re.match(r"\d\d?\.", text)
    possible = [order is DayOrder.DAY_FIRST] if order else [False, True]
    orders = [False] if year_first else [True] if dotted else possible
    try:
        with warnings.catch_warnings(action="error"):  # an unknown zone is only a warning
            # Two unlike defaults show up a missing day, month or year.
            readings = [
                [parse(text, default=datetime.combine(day, unstated), dayfirst=o) for o in orders]
                for day in (date(2000, 1, 1), date(2004, 3, 3))
            ]
    except (ValueError, ArithmeticError, Warning) as error:
        raise unclear from error
    first, last = readings[0][0], readings[0][-1]
    if readings[0] != readings[1] or (year_first and f"{first:%Y}" != year_first[0]):
        raise unclear
    if first != last:
        raise InputError(f"{text!r} may be {first:%Y-%m-%d} or {last:%Y-%m-%d}: write one of those")
    return first
