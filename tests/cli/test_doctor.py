import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from terminal.capture.realsense.messages import Camera, Mode
from terminal.capture.recorder import Recorder
from terminal.cli.checks import Finding, Status, check_libraries, describe_realsense
from terminal.cli.main import app
from terminal.gallery.gallery import Gallery
from terminal.scan import Frame, Lens


@pytest.fixture(autouse=True)
def _a_recording_for_a_camera(monkeypatch, _own_folder):
    Recorder(Path("visit")).record(
        [Frame(np.full((48, 64), 500, np.float32), Lens(60, 60, 32, 24))]
    )
    monkeypatch.setenv("FACETERM_SOURCE", "visit")


def faults(*arguments):
    result = CliRunner().invoke(app, ["doctor", "--json", *arguments], catch_exceptions=False)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    found = {line["check"]: line["detail"] for line in lines if line["status"] == "fault"}
    assert result.exit_code == (1 if found else 0)
    return found


def test_a_new_installation_is_sound_and_left_as_it_is():
    assert faults() == {}
    assert not Path("gallery.db").exists()


def test_a_missing_camera_does_not_hide_other_faults():
    pytest.importorskip("pyrealsense2")
    Path("faceterm.toml").write_text('model = "gone.npz"')
    found = faults("--source", "realsense:000")
    assert found.keys() == {"camera", "model"}
    assert "no RealSense camera" in found["camera"]


def test_a_misspelt_setting_is_a_fault():
    Path("faceterm.toml").write_text('levle = "strict"')
    assert faults()["settings"].endswith("did you mean level?")


def test_a_gallery_that_others_can_read_or_that_is_damaged_is_a_fault():
    Gallery.open(path := Path("gallery.db"), create=True).close()
    assert faults() == {}
    path.chmod(0o644)
    assert faults()["gallery"].endswith("run: chmod 600 gallery.db")
    path.chmod(0o600)
    path.write_bytes(cut := path.read_bytes()[:5000])
    assert "damaged" in faults()["gallery"]
    assert path.read_bytes() == cut


def test_a_model_that_does_not_load_is_a_fault():
    Path("faceterm.toml").write_text('model = "faceterm.toml"')
    assert "not a shape model" in faults()["model"]


def test_a_missing_key_is_a_fault_before_there_is_a_gallery():
    Path("faceterm.toml").write_text('key_file = "gone.key"')
    assert "gone.key" in faults()["gallery"]


def test_a_missing_library_is_named_with_its_package():
    finding = check_libraries({"libc.so.6": "libc6", "libabsent.so.1": "libabsent1"})
    assert finding == Finding(
        Status.FAULT, "missing libabsent.so.1; run: sudo apt install libabsent1"
    )


@pytest.mark.parametrize(("usb", "fault"), [("2.1", True), ("3.2", False), ("", False)])
def test_usb_2_is_a_fault(usb, fault):
    camera = Camera("D415", "1", "5.16", usb, Mode(640, 480, 30), "default")
    assert any(finding.status is Status.FAULT for finding in describe_realsense(camera)) == fault
