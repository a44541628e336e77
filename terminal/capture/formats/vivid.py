"""Minolta Vivid range images, as in FRGC: `.abs` and `.abs.gz`."""

import zlib
from pathlib import Path

import numpy as np
from isal import igzip

from terminal.capture.formats.limits import damaged, read_file
from terminal.scan import Floats


def read_abs(path: Path) -> Floats:
    text = read_file(path)
    try:
        if path.suffix.lower() == ".gz":
            text = igzip.decompress(text)
        planes = np.fromstring(text.split(b"\n", 3)[3], sep=" ").reshape(4, -1)
    except (ValueError, EOFError, OSError, IndexError, zlib.error) as error:
        raise damaged(path, str(error)) from None
    return np.ascontiguousarray(planes[1:, planes[0] > 0].T, dtype=np.float32)
