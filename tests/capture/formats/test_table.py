from pathlib import Path

import pytest

from terminal.capture.formats.table import read_table
from terminal.scan import InputError

CLEAN = 'name,card number,note\nZoë,007,"a, b"\nAl,12,\n'
ROWS = [
    {"name": "Zoë", "card_number": "007", "note": "a, b"},
    {"name": "Al", "card_number": "12", "note": ""},
]


def read(text, encoding="utf-8"):
    Path("t.csv").write_bytes(text.encode(encoding))
    return read_table(Path("t.csv"), ["name", "card_number"])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        "sep=;\r\nName;Card Number;NOTE\r\nZoë;007;a, b\r\nAl;12\r\n;;\r\n",
        "Cards, 2026\n\n\tnote\tname\tcard-number\t\n\ta, b\tZoë\t007\t\n\n\t\tAl\t12\t\n",
        '# name , "card number" , note\n Zoë , 007 , "a, b" \nname,card number,note\nAl,12,,,',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    assert [row.cells for row in read(text, encoding)] == ROWS


def test_a_row_knows_its_line():
    rows = read('Title\nname,card number\n\n"A\nB",1\nC,2')
    assert [row.place for row in rows] == ["t.csv, line 4", "t.csv, line 6"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Al,12\n", "no header row names name and card_number"),
        ("name,card number,Name\n", "two columns are headed name"),
        (CLEAN + "Smith, Jo,13,x\n", "line 4: more cells than headings"),
        (CLEAN + "Jo,,x\n", "line 4: the card_number is empty"),
        (CLEAN + 'Jo,13,"x\nBo,14,y\n', "line 4: a quote is never closed"),
        (CLEAN + 'Jo,13,"x', "line 4: a quote is never closed"),
    ],
)
def test_a_table_in_doubt_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_names_in_an_unknown_encoding_are_not_guessed_at():
    with pytest.raises(InputError, match="line 2: not UTF-8"):
        read(CLEAN, "cp1252")
