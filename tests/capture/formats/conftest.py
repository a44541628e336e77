import json

import pytest

from terminal.capture.replay import read_scan
from tests.capture.formats.specimens import INTRINSICS, METADATA


@pytest.fixture
def read(tmp_path):
    """Reads bytes as a scan file of that name, with a depth camera's intrinsics beside it."""
    (tmp_path / "intrinsic.json").write_text(json.dumps(INTRINSICS))
    (tmp_path / "shot_Depth_metadata.csv").write_text(METADATA)

    def read(name, data):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_scan(tmp_path / name).data

    return read
