import re
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from terminal.gallery import terms_table
from terminal.gallery.gallery import Gallery
from terminal.gallery.hours import read_hours
from terminal.scan import InputError
from tests.doors.site import configure, faceterm, printed
from tests.gallery.sample import CONSENT

ADA = ("8106542", "Mon-Fri 08:00-18:00", date(2030, 2, 1), date(2030, 12, 31))
NOTHING = (None,) * 4


@pytest.fixture(autouse=True)
def gallery(_own_folder):
    with Gallery.open("gallery.db", create=True) as gallery:
        for name in ("Ada Zoë", "Ben"):
            gallery.people.add(name, CONSENT)
        yield gallery


def terms(gallery, name="Ada Zoë"):
    person = gallery.people.named(name)
    held = gallery.credentials.of(person.key)
    return held.card, held.hours, person.valid_from, person.valid_until


def has_pin(gallery, pin, name="Ada Zoë"):
    return gallery.credentials.of(gallery.people.named(name).key).has_pin(pin)


def load(text, *options):
    Path("people.csv").write_text(text)
    return faceterm("people", "import", "people.csv", *options)


def test_a_pin_comes_from_a_pipe_and_is_never_shown(gallery):
    options = ["--card", "123,45614", "--hours", "weekdays 8am-6pm", "--pin", "--json"]
    result = faceterm("people", "access", "ada zoë", *options, input="0420\r\n")
    assert printed(result)[0]["pin"] is True
    assert terms(gallery)[:2] == ADA[:2]
    assert has_pin(gallery, "0420")
    assert "PIN         set" in faceterm("people", "show", "ada zoë").output
    with pytest.raises(InputError, match="digits"):
        faceterm("people", "access", "ada zoë", "--pin", input="\n")
    faceterm("people", "access", "ada zoë", "--no-pin")
    assert not has_pin(gallery, "0420")


def test_nobody_is_added_by_a_slip_or_by_half(gallery):
    with pytest.raises(InputError, match="nobody named"):
        faceterm("people", "access", "Cy", "--card", "7")
    assert "cannot enter yet" in faceterm("people", "access", "Cy", "--card", "7", "--add").stderr
    with pytest.raises(InputError, match="belongs to 'Cy'"):
        faceterm("people", "access", "Di", "--card", "7", "--add")
    assert gallery.people.count() == 3


@pytest.mark.parametrize(
    "text",
    [
        "name,card,pin,hours,from,until\nAda Zoë,8106542,0420,Mon-Fri 8-18,2030-02-01,2030-12-31",
        "\ufeffStaff\r\n\r\nName;Card No.;PIN;Schedule;Start date;Expires;Room\r\n"
        "ADA ZOË;8106542,0;'0420;Mo-Fr 8:00\u201318:00;01.02.2030;31.12.2030 00:00;12\r\n;;\r\n",
        "name,card,pin,hours,from,until\n"
        'Ada Zoë,"8,106,542",="0420",mon-fri 8-18,2/1/2030,12/31/2030',
        "name\tbadge\tpin\thours\tfrom\tto\n"
        "Ada Zoë\t0008106542\t\uff10420\tmon-fri 8-18\t1/2/2030\t31/12/2030",
    ],
)
def test_a_table_means_the_same_however_it_was_saved(gallery, text):
    assert "Delete people.csv" in load(text).stderr
    assert terms(gallery) == ADA
    assert has_pin(gallery, "0420")


def test_an_empty_cell_changes_nothing_and_two_people_can_swap_cards(gallery):
    load("name,card,hours,until\nAda Zoë,1,Sat,2030-01-01\nBen,2,Sat,2030-01-01")
    load("name,card,hours,until\nAda Zoë,2,,\nBen,1,always,none")
    assert terms(gallery) == ("2", "Sat 00:00-24:00", None, date(2030, 1, 1))
    assert terms(gallery, "Ben") == ("1", None, None, None)


def test_a_date_with_two_meanings_needs_an_option(gallery):
    with pytest.raises(InputError, match="--dates"):
        load("name,until\nBen,01/02/2030")
    load("name,until\nBen,01/02/2030", "--dates", "day-first")
    assert terms(gallery, "Ben")[3] == date(2030, 2, 1)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("name,card\nAda Zoë,1\nBen,01", "line 3: that card belongs"),
        ("name,card\nAda Zoë,1\nBem,2", "line 3: nobody is named 'Bem'"),
        ("name,card\nAda Zoë,1\nada zoë,2", "line 3: .* earlier line"),
        ("name,card,pin\nAda Zoë,1,420\nBen,1.2E+11,", "line 2: .* zeros.* line 3: .* rounded"),
        ("name,card,untill\nAda Zoë,1,2030-01-01", "column untill"),
        ("name,card,Access valid thru\nAda Zoë,1,2030-01-01", "column access_valid_thru"),
        ("name,Days,hours\nAda Zoë,Mon-Fri,08:00-18:00", "column days"),
        ("name,card,Starts on\nAda Zoë,1,2030-01-01", "column starts_on"),
        ("name,card,enabled\nAda Zoë,1,no", "column enabled: .* people disable"),
        ("name,card,from\nAda Zoë,1,never", "'never' is not a whole date"),
        ("name,room\nAda Zoë,1", "no column"),
    ],
)
def test_any_fault_is_named_and_changes_nothing(gallery, table, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load(table)
    assert "420" not in str(refusal.value)
    assert terms(gallery) == NOTHING


def test_new_people_are_added_on_request_up_to_a_limit(gallery, monkeypatch):
    table = "name,card,pin,room\nCy,3,1234.0,9\nBen,2,,"
    assert printed(load(table, "--add", "--json")) == [
        {"people": 2, "added": 1, "ignored_columns": ["room"]}
    ]
    assert has_pin(gallery, "1234", "Cy")
    with pytest.raises(InputError, match="nobody is named 'Total'"):
        load(table + "\nTotal,5,,", "--add")
    monkeypatch.setattr(terms_table, "MOST_ROWS", 1)
    with pytest.raises(InputError, match="2 rows"):
        load(table)


def test_the_manual_s_table_and_hours_are_read():
    manual = (Path(__file__).parents[2] / "docs/access.md").read_text()
    table = re.search(r"```csv\n(.*?)```", manual, re.DOTALL)[1]
    assert printed(load(table, "--add", "--json"))[0]["added"] == 2
    examples = re.findall(r"^\| `(.*?)`", manual.split("## Hours")[1].split("##")[0], re.MULTILINE)
    assert len({str(read_hours(text)) for text in examples}) == 5


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12"])
def test_today_is_the_site_s_and_not_the_computer_s(gallery, zone):
    """These are 26 hours apart, so at least one has another date than this computer."""
    configure("access", time_zone=zone)
    today = datetime.now(ZoneInfo(zone)).date()
    faceterm("people", "access", "Ada Zoë", "--from", "today", "--until", "today")
    load("name,from,until\nBen,today,today")
    assert terms(gallery)[2:] == terms(gallery, "Ben")[2:] == (today, today)
    for command in ["list", "Ben"], ["show", "Ben"], ["enable", "Ben"]:
        assert re.search(r"enabled(?!,)", faceterm("people", *command).stdout)
