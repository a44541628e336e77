"""The site key: what the server stores is unreadable to it, and fits under one name only."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV, ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from terminal.gallery.keys import read_digits

NONCE, TAG = 12, 16  # bytes
PERSON = "person."


class SiteKey:
    def __init__(self, secret: bytes) -> None:
        def derived(purpose: str, length: int) -> bytes:
            return HKDF(SHA256(), length, None, f"faceterm {purpose}".encode()).derive(secret)

        self._values = ChaCha20Poly1305(derived("values", 32))
        self._names = AESSIV(derived("names", 64))
        self.fingerprint = derived("fingerprint", 8).hex()

    @classmethod
    def read(cls, key_file: Path) -> Self:
        return cls(bytes.fromhex(read_digits(key_file, "faceterm sync --new-key")))

    def seal(self, name: str, plain: bytes) -> bytes:
        nonce = os.urandom(NONCE)
        return nonce + self._values.encrypt(nonce, plain, name.encode())

    def unseal(self, name: str, sealed: bytes) -> bytes | None:
        """None unless this key sealed these very bytes, under this name."""
        if len(sealed) >= NONCE + TAG:
            with suppress(InvalidTag):
                return self._values.decrypt(sealed[:NONCE], sealed[NONCE:], name.encode())
        return None

    def name_of(self, person: int) -> str:
        """Where a person's record is kept. It comes from their random key alone."""
        return PERSON + self._names.encrypt(person.to_bytes(8), None).hex()

    def person_at(self, name: str) -> int | None:
        if name.startswith(PERSON):
            with suppress(InvalidTag, ValueError):
                sealed = bytes.fromhex(name.removeprefix(PERSON))
                person = int.from_bytes(self._names.decrypt(sealed, None))
                return person if self.name_of(person) == name else None  # hex has other spellings
        return None
