"""A record with its templates, as the bytes that are sealed and sent."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from terminal.fleet.record import Record
from terminal.gallery.templates import Packed
from terminal.scan import InputError

FORMAT = b"\x01"


@dataclass(frozen=True)
class Parcel:
    record: Record
    templates: Mapping[int, Packed]
    """By id: one for each mark of a face that holds."""


def pack(parcel: Parcel) -> bytes:
    return FORMAT + msgspec.msgpack.encode(parcel)


def unpack(plain: bytes) -> Parcel:
    """A record in another format is never skipped, since it may be a revocation."""
    if not plain.startswith(FORMAT):
        raise InputError("another terminal of the site runs a newer version: upgrade face-terminal")
    return msgspec.msgpack.decode(plain[len(FORMAT) :], type=Parcel)
