"""PNG files: depth images, and the pictures that are mistaken for them."""

import io
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from isal import igzip_lib, isal_zlib
from numpy.typing import NDArray

from terminal.capture.formats.disk import read_bytes
from terminal.capture.formats.limits import check_pixels, damaged
from terminal.capture.formats.png_rows import FILTERS, unfilter
from terminal.scan import InputError

_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_HEADER = struct.Struct(">IIBBxxB")
_HEADER_END = len(_START) + _HEADER.size
_GREY, _GREY_AND_ALPHA = 0, 4
_JPEG = b"\xff\xd8\xff"
_MAX_CHUNKS = 100_000  # libpng writes 8 kB each, so the largest image allowed has 4,000
DEPTH_INSTEAD = "export the depth itself, as a 16-bit grey PNG, a recording or a point cloud"


class _Header(NamedTuple):
    columns: int
    rows: int
    bits: int
    colours: int
    interlaced: int

    @property
    def holds_depth(self) -> bool:
        return self.bits == 16 and self.colours == _GREY


def is_picture(path: Path) -> bool:
    """Whether the file begins as a sound PNG of some kind other than a depth image."""
    try:
        with path.open("rb") as file:
            return not _header(path, file.read(_HEADER_END)).holds_depth
    except (InputError, OSError):
        return False


def read_depth_image(path: Path) -> NDArray[np.uint16]:
    """(rows, columns), in the camera's depth units, and big-endian as in the file."""
    data = read_bytes(path)
    header = _header(path, data)
    if not header.holds_depth:
        raise InputError(f"{path}: {_why_not_depth(path, header)}")
    check_pixels(path, header.rows, header.columns)
    zipped = _image_data(path, data)
    if header.interlaced:
        return _decode_with_pillow(path, data, "I;16")
    size = header.rows * (1 + 2 * header.columns)
    inflater = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_ZLIB)
    try:
        lines = np.frombuffer(inflater.decompress(zipped, size + 1), np.uint8)
    except igzip_lib.IsalError:
        raise damaged(path, "its pixels do not unzip") from None
    if len(lines) != size or not inflater.eof or lines[:: size // header.rows].max() >= FILTERS:
        raise damaged(path, "its pixels do not match its header")
    return unfilter(lines.reshape(header.rows, -1))


def read_grey_picture(path: Path) -> NDArray[np.uint8]:
    data = read_bytes(path)
    header = _header(path, data)
    check_pixels(path, header.rows, header.columns)
    _image_data(path, data)  # Pillow skips the checksums
    return _decode_with_pillow(path, data, "L")


def _header(path: Path, data: bytes) -> _Header:
    if data.startswith(_JPEG):
        raise InputError(f"{path}: a JPEG photo, which holds no depth; {DEPTH_INSTEAD}")
    if not data.startswith(_START) or len(data) < _HEADER_END:
        raise damaged(path, "it does not begin as a PNG does")
    return _Header(*_HEADER.unpack_from(data, len(_START)))


def _why_not_depth(path: Path, header: _Header) -> str:
    if path.stem.lower().endswith("_depth") and header.colours != _GREY:
        raw = path.with_suffix(".raw").name
        return f"a coloured picture of depth, not depth; use the {raw} that RealSense Viewer saves"
    if header.colours in (_GREY, _GREY_AND_ALPHA):
        kind = f"{header.bits}-bit grey" + (" with transparency" if header.colours else "")
        return f"a photo or a picture of depth in {kind}, not a depth image; {DEPTH_INSTEAD}"
    return f"a colour photo or a coloured picture of depth, not a depth image; {DEPTH_INSTEAD}"


def _image_data(path: Path, data: bytes) -> bytes:
    """The zipped pixels of a file whose every chunk is whole, up to the closing one."""
    view, at, parts = memoryview(data), 8, []
    for _ in range(_MAX_CHUNKS):
        end = at + 8 + int.from_bytes(view[at : at + 4])
        if end + 4 > len(data):
            raise damaged(path, "it ends early")
        if isal_zlib.crc32(view[at + 4 : end]) != int.from_bytes(view[end : end + 4]):
            raise damaged(path, "a checksum is wrong")
        kind = data[at + 4 : at + 8]
        if kind == b"IDAT":
            parts.append(view[at + 8 : end])
        elif kind == b"IEND":
            return b"".join(parts)
        at = end + 4
    raise damaged(path, f"it has more than {_MAX_CHUNKS:,} chunks")


def _decode_with_pillow(path: Path, data: bytes, mode: str) -> NDArray[Any]:
    from PIL import Image

    try:
        return np.asarray(Image.open(io.BytesIO(data), formats=["PNG"]).convert(mode))
    except (OSError, SyntaxError, ValueError) as error:
        raise damaged(path, str(error)) from None
