"""When two spellings are one name."""

import unicodedata
import zlib

from terminal.scan import InputError

LONGEST = 200  # characters; far above any name on a passport

# Persian, Indic and Mongolian names need joiners. Copying from a page brings the other marks.
JOINERS = "\u200c\u200d\u180e"
STRAY_MARKS = dict.fromkeys(map(ord, "\u00ad\u061c\u200b\u200e\u200f\u2060\ufeff"))
INVISIBLE = STRAY_MARKS | dict.fromkeys(
    [*map(ord, JOINERS + "\u034f\u115f\u1160\u2800\u3164\uffa0"), *range(0xFE00, 0xFE10)]
)
# Keyboards differ in their apostrophe and hyphen, and Turkish in the capitals of its two i's.
ALIKE = str.maketrans("\u2018\u2019\u02bc\u2010\u0131", "'''-i")


def tidy(name: str) -> str:
    """A name as it is stored and shown."""
    if len(name) > LONGEST:
        raise InputError(f"a name may have at most {LONGEST} characters, not {len(name)}")
    shown = name.translate(STRAY_MARKS).strip().replace("\t", " ")
    for character in shown:
        control = unicodedata.category(character) in {"Cc", "Cf", "Cs", "Zl", "Zp"}
        if control and character not in JOINERS:
            raise InputError(f"the name {name!r} holds a control character: type it again")
    if not fold(shown):
        raise InputError("a name cannot be empty")
    return unicodedata.normalize("NFC", " ".join(shown.split()))


def fold(name: str) -> str:
    """What all spellings of a name share, whatever their case, spacing or Unicode form."""
    visible = name.encode(errors="replace").decode().translate(INVISIBLE)
    caseless = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", visible).casefold())
    alike = caseless.translate(ALIKE).replace("i\u0307", "i")
    return " ".join(unicodedata.normalize("NFKD", alike).split())


def bucket(folded: str) -> int:
    return zlib.crc32(folded.encode()) & 0xFFFF
