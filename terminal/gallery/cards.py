"""When two spellings are one card number. No message here quotes one: it may be a stray PIN."""

import re

from terminal.scan import InputError

LONGEST = 40  # digits; a ten-byte UID takes 25 in decimal

ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d[.,]\d+E\d+")
FACILITY_AND_NUMBER = re.compile(r"(\d{1,5})(?:: ?|, ?(?=\d{5}))(\d{1,5})", re.ASCII)
BYTES = re.compile(r"[0-9A-F]{2}([:-][0-9A-F]{2}){3,}")
THOUSANDS = re.compile(r"\d{1,3}([,.'\u2019]\d{3})+")


def read_card(text: str) -> str:
    """Decimal or hexadecimal digits, without the leading zeros that a spreadsheet would drop."""
    card = " ".join(text[: 4 * LONGEST].upper().split()).lstrip(";%").rstrip("?")
    if ROUNDED.fullmatch(card):
        raise InputError(
            "a spreadsheet has rounded this card number: format its column as text, "
            "and enter the number again"
        )
    if (pair := FACILITY_AND_NUMBER.fullmatch(card)) and int(pair[2]) < 1 << 16:
        card = str(int(pair[1]) << 16 | int(pair[2]))
    elif BYTES.fullmatch(card) or THOUSANDS.fullmatch(card):
        card = re.sub(r"\W", "", card)
    card = re.sub(r"^0X|[.,]00?$| ", "", card).lstrip("0")
    if not re.fullmatch(f"[0-9A-F]{{1,{LONGEST}}}", card):
        raise InputError(
            f"a card number is up to {LONGEST} decimal or hexadecimal digits, and not zero: "
            "give it as the reader types it"
        )
    return card
