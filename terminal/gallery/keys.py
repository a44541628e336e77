"""The key file of a gallery or a site: 256 random bits, written as 64 hexadecimal digits."""

import re
import secrets
from pathlib import Path

from terminal.gallery.files import draft_of, publish
from terminal.scan import InputError


def read_key(key_file: Path) -> str:
    """The key as SQLCipher spells a raw one, which spares every command a slow derivation."""
    return f"x'{read_digits(key_file, 'faceterm encrypt')}'"


def read_digits(key_file: Path, maker: str) -> str:
    """`maker` is the command that writes such a key."""
    try:
        with key_file.open(encoding="utf-8-sig", errors="replace") as file:
            digits = file.read(1000).strip()
    except OSError as error:
        remedy = f"mend key_file in the settings, or make a first key with `{maker}`"
        raise InputError(f"cannot read the key {key_file}: {error.strerror}; {remedy}") from error
    if not re.fullmatch("[0-9a-fA-F]{64}", digits):
        raise InputError(
            f"{key_file} is not a key file: it must hold 64 hexadecimal digits, "
            f"as `{maker}` writes them"
        )
    return digits


def fresh_digits() -> str:
    return secrets.token_hex(32) + "\n"


def write_key(key_file: Path) -> None:
    """Make a new key. An existing file is never replaced."""
    with draft_of(key_file) as draft:
        draft.write_text(fresh_digits())
        if key_file.exists():
            raise InputError(f"{key_file} exists, and a key is never replaced")
        publish(draft, key_file)
