import json
import sys
from pathlib import Path

import pytest

from terminal.capture.replay import read_scan
from terminal.capture.simulation.files import WRITERS
from terminal.capture.simulation.sensors import SENSORS
from terminal.cli.main import main
from terminal.cli.simulate import Format, SensorName
from terminal.evaluation.dataset import read_dataset


@pytest.fixture
def simulate(monkeypatch, capsys):
    def run(options):
        monkeypatch.setattr(sys, "argv", ["faceterm", "simulate", "out", *options.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_it_writes_a_data_set_that_the_product_reads(simulate):
    status, out, _ = simulate("--sensor Kinect --people 2 --scans 1 --frames 2 --json")
    assert (status, json.loads(out)) == (0, {"dataset": "out", "scans": 2})
    entries = read_dataset(Path("out"))
    assert [entry.subject for entry in entries] == ["p00000", "p00001"]
    assert [frame.depth.shape for frame in read_scan(entries[0].path).data] == [(424, 512)] * 2


def test_each_population_option_changes_the_faces(simulate):
    clouds = set()
    for i, option in enumerate(["", "--seed 2", "--spread 0.5", "--warp 1", "--warp 1 --family 1"]):
        simulate(f"--sensor rma --people 1 --scans 1 {option}")
        clouds.add((Path("out").rename(f"out{i}") / "p00000/scan00.ply").read_bytes())
    assert len(clouds) == 5


def test_a_folder_that_holds_anything_is_left_alone(simulate):
    Path("out").mkdir()
    Path("out/manifest.csv").write_text("mine")
    status, _, error = simulate("--people 1")
    assert status == 2
    assert "out: already exists" in error
    assert [path.read_text() for path in Path("out").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--people 0", "--people"),
        ("--seed -1", "--seed"),
        ("--spread 2", "--spread"),
        ("--pose nan", "--pose"),
        ("--sensor d999", "d435"),
        ("--people 100000000", "too many"),
        ("--model absent.npz", "absent.npz"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_made(simulate, options, named):
    status, _, error = simulate(options)
    assert status == 2
    assert named in error
    assert not Path("out").exists()


def test_the_command_offers_every_sensor_and_format():
    assert (set(SensorName), set(Format)) == (set(SENSORS), set(WRITERS))
