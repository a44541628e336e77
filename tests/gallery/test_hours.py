from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from terminal.gallery.hours import DAY, Hours, Span, read_hours
from terminal.scan import InputError

SPELLINGS = {
    "Mon-Fri 08:00-18:00": [
        "mon-fri 8-18",
        "Monday to Friday, 8am - 6 p.m.",
        "WEEKDAYS 0800\u20131800",
        "Mo,Tu,We,Th,Fr: 8.00-18.00;",
        "Mon.-Fri. 08:00:00-18:00:00",
        "mon-fri 8-6pm",
    ],
    "Mon-Sun 22:00-06:00": ["22-6", "daily 10pm-6am"],
    "Mon-Sun 09:00-05:00": ["09:00-05:00"],
    "Mon-Sun 12:00-24:00": ["noon to midnight", "12:00-00:00"],
    "Mon,Fri-Sun 00:00-24:00": ["Fri-Mon", "Mondays, Fri and weekends all day"],
    "Tue,Thu 09:00-12:00, Tue,Thu 13:00-17:30, Sat 09:00-12:00": [
        "Tues/Thurs 9-12, 13-17:30\nSat 9-12"
    ],
}


@pytest.mark.parametrize(("meant", "typed"), [(k, t) for k, v in SPELLINGS.items() for t in v])
def test_hours_are_read_as_people_write_them(meant, typed):
    assert str(read_hours(typed)) == meant


@pytest.mark.parametrize(
    "text",
    [
        *("9-5", "Mon 9:00-5:30", "1-5pm", "1pm-5", "8-18 Mon-Fri", "Mon 8-18, Sat", "Mon 8"),
        *("25:00-26:00", "8:75-9", "13pm-2pm", "08:00-08:00", "none", "never", ",", "Mon " * 300),
        "Mon-Fri 8-18 except Wed",
    ],
)
def test_hours_with_no_one_meaning_are_refused(text):
    with pytest.raises(InputError, match="write them as in"):
        read_hours(text)


def test_a_night_belongs_to_the_day_on_which_it_starts():
    hours, sunday = read_hours("Sun 22:00-06:00"), datetime(2030, 1, 6)
    inside = [h for h in range(-24, 72) if hours.include(sunday + timedelta(hours=h))]
    assert inside == list(range(22, 30))
    assert hours.include(datetime(2030, 1, 7, 5, 59, 59))


@pytest.mark.parametrize(("saturday", "length"), [((3, 23), 8), ((3, 30), 7), ((10, 26), 9)])
def test_a_night_follows_the_wall_clock_through_a_clock_change(saturday, length):
    hours, start = read_hours("Sat 22:00-06:00"), datetime(2030, *saturday, tzinfo=UTC)
    moments = [start + timedelta(hours=hour) for hour in range(48)]
    assert sum(hours.include(m.astimezone(ZoneInfo("Europe/Berlin"))) for m in moments) == length


spans = st.builds(
    lambda days, start, length: Span(days, start, start + length),
    st.frozensets(st.integers(0, 6), min_size=1),
    st.integers(0, DAY - 1),
    st.integers(1, DAY - 1),
)


@given(st.lists(spans, min_size=1, max_size=4))
def test_any_hours_survive_being_stored(some):
    assert read_hours(str(Hours(tuple(some)))) == Hours(tuple(some))


def test_a_night_that_ends_late_in_the_morning_survives_being_stored():
    hours = read_hours("11:30am-10:15am")
    assert read_hours(str(hours)) == hours
