"""Weekly hours, as people write them: `Mon-Fri 08:00-18:00, Sat 9am-1pm`."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from terminal.scan import InputError

DAY, NOON = 24 * 60, 12 * 60  # minutes
LONGEST = 1000  # characters; five spans on each of seven days take 500
NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
PHRASES = {
    r"[\u2010-\u2015\u2212]|\b(to|until|through|thru)\b": "-",
    r"\b(daily|every ?day)\b": "mon-sun",
    r"\bweekdays?\b": "mon-fri",
    r"\bweekends?\b": "sat-sun",
    r"\ball day\b": "00:00-24:00",
    r"\bnoon\b": "12pm",
    r"\bmidnight\b": "12am",
    r"\b(and|from)\b": ",",
}
TIME = r"(\d\d?)(?:[:.h]?([0-5]\d)(?::00)?)?(?!\d) ?(?:([ap])\.?m\b\.?|h\b)?"
PART = re.compile(rf"[ ,;:&/]*(?:{TIME} ?- ?{TIME}|([a-z]{{2,}})\.?(?: ?- ?([a-z]{{2,}})\.?)?)")
EXAMPLE = "write them as in 'Mon-Fri 08:00-18:00, Sat 09:00-13:00', or 'always'"


@dataclass(frozen=True)
class Span:
    days: frozenset[int]
    """On which it starts. Monday is 0."""
    start: int
    end: int
    """Minutes after the same midnight as the start, so past DAY for a night. Not included."""


@dataclass(frozen=True)
class Hours:
    spans: tuple[Span, ...]

    def include(self, local: datetime) -> bool:
        """By the clock on the wall, so 08:00 is 08:00 on both sides of a clock change."""
        now = local.weekday() * DAY + local.hour * 60 + local.minute
        return any(
            (now - day * DAY - span.start) % (7 * DAY) < span.end - span.start
            for span in self.spans
            for day in span.days
        )

    def __str__(self) -> str:
        """Text that `read_hours` turns back into the same hours."""
        return ", ".join(
            f"{_days_text(span.days)} {_clock(span.start)}-{_clock(span.end)}"
            for span in self.spans
        )


def read_hours(text: str) -> Hours:
    """Days, then their times. Days alone are whole days, and times alone hold every day."""
    try:
        if len(text) > LONGEST:
            raise ValueError(f"they are longer than {LONGEST} characters")
        return Hours(_spans(_parts(text)))
    except ValueError as error:
        raise InputError(f"cannot read the hours {text[:60]!r}: {error}; {EXAMPLE}") from None


def _parts(text: str) -> list[re.Match[str]]:
    text = " ".join(text.lower().split())
    for pattern, meaning in PHRASES.items():
        text = re.sub(pattern, meaning, text)
    text, parts, at = text.rstrip(" ,;."), list[re.Match[str]](), 0
    while at < len(text) or not parts:
        if not (part := PART.match(text, at)):
            raise ValueError(f"{text[at:].strip()[:20]!r} is neither days nor a span of time")
        parts.append(part)
        at = part.end()
    return parts


def _spans(parts: list[re.Match[str]]) -> tuple[Span, ...]:
    days, spans = frozenset(range(7)), []
    for are_days, run in groupby(parts, key=lambda part: part[7] is not None):
        if are_days:
            days = frozenset(day for part in run for day in _days(part[7], part[8] or part[7]))
        else:
            spans += [Span(days, *_times(part)) for part in run]
    if spans and parts[-1][7]:
        raise ValueError("the last days have no times after them")
    return tuple(spans) or (Span(days, 0, DAY),)


def _days(first: str, last: str) -> list[int]:
    start = _day(first)
    return [(start + step) % 7 for step in range((_day(last) - start) % 7 + 1)]


def _day(word: str) -> int:
    for number, name in enumerate(NAMES):
        if name.lower().startswith(word.removesuffix("s")) and word not in ("ss", "ts"):
            return number
    raise ValueError(f"{word!r} is not a day")


def _times(part: re.Match[str]) -> tuple[int, int]:
    start, end = _minutes(*part.group(1, 2, 3)), _minutes(*part.group(4, 5, 6))
    # 9-5 is a working day to its writer and twenty hours on a 24-hour clock; so too 1-5pm.
    loose_start, loose_end = _loose(*part.group(1, 2, 3)), _loose(*part.group(4, 5, 6))
    if loose_end and (end < start < NOON + 60 or (part[3] == "p" and end < NOON)):
        raise ValueError(f"{part[4]} may be morning or afternoon")
    if loose_start and part[6] and start + NOON < (end if end > start else end + DAY):
        raise ValueError(f"{part[1]} may be morning or afternoon")
    if start == DAY or start == end != 0:
        raise ValueError("a span ends as it starts")
    return start, end if end > start else end + DAY


def _loose(hour: str, minute: str | None, half: str | None) -> bool:
    """Whether a time could be on a 12-hour clock, unlike 05, 10:30 and 17."""
    return not (half or hour[0] == "0" or (minute and len(hour) == 2) or int(hour) > 12)


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    minutes = int(hour) * 60 + int(minute or 0)
    if minutes > DAY or (half and not 1 <= int(hour) <= 12):
        raise ValueError(f"there is no {hour}:{minute or '00'}{f' {half}m' if half else ''}")
    return minutes % NOON + NOON * (half == "p") if half else minutes


def _clock(minutes: int) -> str:
    return "{:02}:{:02}".format(*divmod(minutes - DAY * (minutes > DAY), 60))


def _days_text(days: frozenset[int]) -> str:
    runs = [list(run) for chosen, run in groupby(range(7), key=days.__contains__) if chosen]
    return ",".join("-".join(NAMES[day][:3] for day in sorted({r[0], r[-1]})) for r in runs)
