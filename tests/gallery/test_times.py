from datetime import UTC, date, datetime, timedelta

import pytest

from terminal.gallery.times import read_date, read_moment
from terminal.scan import InputError


@pytest.mark.parametrize(
    "text",
    ["2030-02-01", " 2030/2/1 ", "20300201", "1.2.2030", "1 Feb 2030", "February 1, 2030"],
)
def test_a_date_may_be_spelt_in_any_way_with_one_meaning(text):
    assert read_date(text) == date(2030, 2, 1)


@pytest.mark.parametrize("text", ["31/12/2030", "12/31/2030", "2030-12-31 00:00:00"])
def test_a_day_past_twelve_settles_the_order(text):
    assert read_date(text) == date(2030, 12, 31)


def test_an_ambiguous_date_is_refused_with_both_meanings():
    with pytest.raises(InputError, match="2030-01-02 or 2030-02-01"):
        read_date("01/02/2030")


@pytest.mark.parametrize(
    "text",
    ["", "soon", "2030", "May 2030", "1/2/30", "2030-02-30", "2030-13-01", "9" * 50, "47484"],
)
def test_what_is_not_a_whole_date_is_refused(text):
    with pytest.raises(InputError, match="2030-12-31"):
        read_date(text)


@pytest.mark.parametrize("end", [False, True])
def test_a_stated_time_and_zone_are_kept(end):
    moment = read_moment("2030-02-01T10:00:00.000+02:00", end=end)
    assert moment == datetime(2030, 2, 1, 8, tzinfo=UTC)


def test_a_date_that_ends_a_span_includes_its_day():
    day = read_moment("2030-02-01", end=True) - read_moment("2030-02-01")
    assert day == timedelta(days=1, microseconds=-1)


def test_an_age_counts_back_from_now():
    assert (datetime.now(UTC) - read_moment("2h")).total_seconds() == pytest.approx(7200, abs=60)
