import json
import sys
from pathlib import Path

import pytest

from terminal.capture.realsense.live import RealSense

SCRIPT = Path(__file__).with_name("software_camera.py")


class Bench:
    """What is plugged into the software camera's process."""

    def __init__(self, folder):
        self.file = folder / "bench.json"
        self.child = (sys.executable, str(SCRIPT), str(self.file))
        self.streams = []

    def plug(self, *cameras, hang=False, period=0.004):
        draft = self.file.with_suffix(".new")
        draft.write_text(json.dumps({"cameras": cameras, "hang": hang, "period": period}))
        draft.replace(self.file)

    def watch(self, serial=""):
        self.source = RealSense(serial, self.child)
        self.streams.append(self.source.frames())
        return self.streams[-1]

    @property
    def pid(self):
        return int(self.file.with_suffix(".pid").read_text())


@pytest.fixture
def bench(tmp_path):
    pytest.importorskip("pyrealsense2")
    bench = Bench(tmp_path)
    yield bench
    for stream in bench.streams:
        stream.close()
