"""The key file of an encrypted gallery: 256 random bits, written as 64 hexadecimal digits."""

import re
import secrets
from pathlib import Path

from terminal.gallery.files import create_private, flush_to_disk
from terminal.scan import InputError


def read_key(key_file: Path) -> str:
    """The key as SQLCipher spells a raw one, which spares every command a slow derivation."""
    try:
        with key_file.open(encoding="utf-8-sig", errors="replace") as file:
            digits = file.read(1000).strip()
    except OSError as error:
        raise InputError(f"cannot read the key file {key_file}: {error.strerror}") from error
    if not re.fullmatch("[0-9a-fA-F]{64}", digits):
        raise InputError(
            f"{key_file} is not a key file: it must hold 64 hexadecimal digits, "
            "as `faceterm encrypt` writes them"
        )
    return f"x'{digits}'"


def write_key(key_file: Path) -> None:
    """Make a new key. An existing file is never replaced."""
    create_private(key_file)
    key_file.write_text(secrets.token_hex(32) + "\n")
    flush_to_disk(key_file)
