"""A surface as bytes: rounded, differenced along its rows and deflated."""

import hashlib
import zlib

import numpy as np

from terminal.engine.surface import COLUMNS, ROWS, Surface

DEPTH_STEP = 1 / 32  # mm, so depth is kept to 0.016 mm, a tenth of a laser scanner's noise
TRUST_LEVELS = 63  # of its square root, which keeps slight trust slight


def encode(surface: Surface) -> bytes:
    if not surface.depth.shape == surface.trust.shape == (ROWS, COLUMNS):
        raise ValueError(f"a surface has {ROWS} by {COLUMNS} cells")
    seen = surface.seen
    steps = np.rint(surface.depth[seen] / DEPTH_STEP)
    if not (np.abs(steps) < 2**14).all():
        raise ValueError("a surface's depth must be finite and within half a metre of the nose")
    levels = np.rint(np.sqrt(surface.trust.clip(0, 1)) * TRUST_LEVELS)
    trust = np.where(seen, levels.clip(1), 0).astype(np.uint8).ravel()
    slopes = np.diff(steps.astype(np.int32), prepend=0)
    unsigned = (slopes << 1) ^ (slopes >> 31)
    planes = (np.diff(trust, prepend=np.uint8(0)), unsigned & 0xFF, unsigned >> 8)
    # Each plane has its own statistics, so each gets its own Huffman code.
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    blocks = [
        deflater.compress(plane.astype(np.uint8).tobytes()) + deflater.flush(zlib.Z_BLOCK)
        for plane in planes
    ]
    return b"".join(blocks) + deflater.flush()


def decode(data: bytes) -> Surface:
    """Raises ValueError if the bytes are damaged."""
    planes = np.frombuffer(_inflate(data), np.uint8)
    levels = planes[: ROWS * COLUMNS].cumsum(dtype=np.uint8).reshape(ROWS, COLUMNS)
    low, high = planes[ROWS * COLUMNS :].astype(np.int32).reshape(2, -1)
    unsigned = high << 8 | low
    depth = np.zeros((ROWS, COLUMNS), np.float32)
    depth[levels > 0] = ((unsigned >> 1) ^ -(unsigned & 1)).cumsum() * DEPTH_STEP
    return Surface(depth, np.square(levels / np.float32(TRUST_LEVELS), dtype=np.float32))


def digest(data: bytes) -> str:
    """Names an encoded surface by its content, whichever build of zlib packed it."""
    return hashlib.sha256(_inflate(data)).hexdigest()[:32]


def _inflate(data: bytes) -> bytes:
    inflater = zlib.decompressobj()
    try:
        planes = inflater.decompress(data, 3 * ROWS * COLUMNS + 1)
    except zlib.error as error:
        raise ValueError(error) from error
    if not inflater.eof:
        raise ValueError("the surface has the wrong length")
    return planes
