import pytest
from hypothesis import given
from hypothesis import strategies as st

from terminal.doors.card_formats import CardFormat


def bits(layout, number):
    return "".join(f"{byte:08b}" for byte in layout.pack(number))[: layout.bits]


@pytest.mark.parametrize(
    ("name", "half"), [("wiegand-26", 13), ("wiegand-34", 17), ("wiegand-37", 19)]
)
@given(data=st.data())
def test_a_number_lies_between_an_even_and_an_odd_parity_bit(name, half, data):
    layout = CardFormat(name)
    number = data.draw(st.integers(0, 2 ** (layout.bits - 2) - 1))
    sent = bits(layout, number)
    assert int(sent[1:-1], 2) == number
    assert (sent[:half].count("1") % 2, sent[-half:].count("1") % 2) == (0, 1)


def test_a_serial_number_goes_as_it_is():
    assert CardFormat.RAW_56.pack(0x04A1B2C3D4E5F6).hex() == "04a1b2c3d4e5f6"


@pytest.mark.parametrize("layout", CardFormat)
def test_a_number_is_never_cut_to_fit(layout):
    with pytest.raises(ValueError, match="too long"):
        layout.pack(1 << (layout.bits - 2 * layout.has_parity))
