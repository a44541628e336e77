import re
import tomllib
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from terminal.capture.source import Outage, open_source, unbroken
from terminal.scan import Frame, InputError, Lens

MANUAL = Path(__file__).parents[2] / "docs" / "cameras.md"


class Scripted:
    name, live = "scripted", True

    def __init__(self, *items):
        self.frames = lambda: iter(items)


def frame_at(time):
    return Frame(np.ones((2, 2), np.float32), Lens(1, 1, 0, 0), time)


def test_the_manual_s_scanner_plugs_in(tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(python|toml)\n(.*?)```", MANUAL.read_text(), re.DOTALL))
    [(group, names)] = tomllib.loads(blocks["toml"])["project"]["entry-points"].items()
    Path("tof_scanner.py").write_text(blocks["python"])
    Path("tof-1.dist-info").mkdir()
    Path("tof-1.dist-info/METADATA").write_text("Name: tof\nVersion: 1\n")
    Path("tof-1.dist-info/entry_points.txt").write_text(
        f"[{group}]\ntof = {names['tof']}\nbroken = no_such_module:Scanner\n"
    )
    monkeypatch.syspath_prepend(tmp_path)

    scanner = open_source("tof:depth.npy")
    assert (scanner.name, scanner.live) == ("tof:depth.npy", True)
    frames = scanner.frames()
    assert isinstance(next(frames), Outage)
    np.save("depth.npy", [[0.5, np.nan]])
    assert next(frames).depth.tolist() == [[500, 0]]
    with pytest.raises(InputError, match="broken: its driver does not load"):
        open_source("broken")


@pytest.mark.parametrize("spec", ["realsens", "", "gone/visit.db3"])
def test_an_unknown_source_lists_the_known_ones(spec):
    with pytest.raises(InputError, match="one of realsense, realsense:SERIAL, simulated"):
        open_source(spec)


def test_only_a_camera_is_live():
    Path("12:30").mkdir()
    assert open_source("RealSense:12").live
    assert not open_source("12:30").live
    assert not open_source("simulated").live


def test_a_command_waits_for_a_start_but_not_through_an_outage():
    frames = unbroken(Scripted(Outage("warming", starting=True), frame_at(7), Outage("gone")))
    assert [frame.time for frame in islice(frames, 1)] == [7]
    with pytest.raises(InputError, match="gone"):
        next(frames)


def test_seconds_count_from_the_first_frame():
    frames = unbroken(Scripted(*map(frame_at, (7, 7.5, 8, 8.5))), seconds=1)
    assert [frame.time for frame in frames] == [7, 7.5]
