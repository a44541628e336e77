from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terminal.capture.formats.numbers import NO_VALUE, read_numbers
from terminal.scan import InputError


def parse(text, most=100):
    return read_numbers(Path("a.abs"), text.encode(), most)


@given(
    st.lists(st.floats(-1e30, 1e30), max_size=20),
    st.sampled_from(["{!r}", "{:.6f}", "{:+.25E}", "{:.0f}."]),
    st.sampled_from([" ", "\r\n", ", ", "\t"]),
)
def test_numbers_read_as_python_reads_them(values, form, gap):
    words = [form.format(value) for value in values]
    expected = np.array([float(word) for word in words], np.float32)
    np.testing.assert_allclose(parse(gap.join(words)), expected, rtol=2e-7, atol=1e-37)


def test_the_index_of_any_point_is_exact():
    assert parse("9999999 10000000 -1").tolist() == [9_999_999, 10_000_000, -1]


def test_words_for_no_value_read_as_the_mark_for_it():
    assert parse("nan -inf NaN -nan(ind) .5").tolist() == [NO_VALUE] * 4 + [0.5]


@pytest.mark.parametrize("word", ["-", ".", "1e", "1e+", "1.2.3", "1-2", "0x10", "x", "1\0"])
def test_a_word_that_is_no_number_is_an_error(word):
    with pytest.raises(InputError, match="stands where a number should"):
        parse(f"1 {word} 2")


def test_more_numbers_than_expected_is_an_error():
    with pytest.raises(InputError, match="more than 2 numbers"):
        parse("1 2 3", most=2)
