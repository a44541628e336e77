import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from terminal.gallery.names import fold, tidy
from terminal.scan import InputError


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada Lovelace", "  ada\u00a0 LOVELACE\r\n"),
        ("Zo\u00eb", "ZOE\u0308"),
        ("Strau\u00df", "STRAUSS"),
        ("Ken", "\uff2b\uff45\uff4e"),
        ("Οδυσσέας", "ΟΔΥΣΣΈΑΣ"),
        ("I\u015f\u0131l \u0130nce", "I\u015eIL ince"),
        ("O'Neil", "O\u2019Neil"),
        ("Ada", "\ufeffA\u200bda\u200e"),
        ("山田 太郎", "山田\u3000太郎"),
    ],
)
def test_spellings_of_one_name_fold_alike(one, other):
    assert fold(one) == fold(other) == fold(tidy(other))


@pytest.mark.parametrize(
    ("one", "other"), [("Zoe", "Zoë"), ("Ann Ali", "Anna Li"), ("はは", "ばば")]
)
def test_different_names_stay_apart(one, other):
    assert fold(one) != fold(other)


@pytest.mark.parametrize("name", ["نیک\u200cبخت", "श्रीमान्\u200d", "=1+1", "[bold]x", "x'); --"])
def test_a_name_is_kept_as_typed(name):
    assert tidy(name) == name


@pytest.mark.parametrize(
    "name",
    ["", " \t", "\u200d", "\u3164", "a\nb", "a\0", "\x1b[2J", "a\u202eb", "\udcff", "x" * 201],
)
def test_empty_endless_and_controlling_names_are_refused(name):
    with pytest.raises(InputError):
        tidy(name)


@given(st.text(st.characters(categories=["L", "M", "N", "Zs"]), max_size=12))
def test_no_unicode_form_or_case_makes_a_second_name(name):
    forms = [unicodedata.normalize(form, name) for form in ("NFC", "NFD", "NFKC", "NFKD")]
    assert {fold(each) for each in (*forms, name.casefold(), fold(name))} == {fold(name)}
