import subprocess
import sys
from pathlib import Path

import pytest

from terminal.capture.replay import Hints
from terminal.cli.hints import hints_from
from terminal.scan import InputError, Lens

LENS = Lens(385, 386, 320.5, 240)


@pytest.mark.parametrize(
    "text", ["385,386,320.5,240", "385 386 320.5 240", "[385, 386, 320.5, 240]"]
)
def test_intrinsics_are_four_numbers(text):
    assert hints_from(text, None) == Hints(LENS)


def test_intrinsics_may_be_a_file_whose_scale_the_option_overrides():
    Path("c.json").write_text('{"fx":385, "fy":386, "cx":320.5, "cy":240, "depth_scale":4000}')
    assert hints_from("c.json", None) == Hints(LENS, 4000)
    assert hints_from("c.json", 0.001) == Hints(LENS, 1000)


@pytest.mark.parametrize(
    ("intrinsics", "scale", "message"),
    [
        ("385,386", None, "--intrinsics.*fx,fy,cx,cy"),
        ("385,386,x,240", None, "--intrinsics: cx is 'x'"),
        ("gone.json", None, "gone.json: no such file"),
        (None, 0.0, "--depth-scale.*1000 for millimetres"),
    ],
)
def test_a_bad_option_is_named(intrinsics, scale, message):
    with pytest.raises(InputError, match=message):
        hints_from(intrinsics, scale)


def test_the_options_import_nothing_heavy():
    check = "import sys, terminal.cli.hints; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
