import csv
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from terminal.capture.simulation.heads import pose_head
from terminal.capture.simulation.population import load_population, member
from terminal.capture.simulation.suite import Suite, write_suite


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize(
    "options",
    [
        {"sensor": "vivid", "people": 1, "scans": 2, "pose": 2.0},
        {"sensor": "rma", "people": 3, "scans": 2},
        {"sensor": "d415", "people": 1, "scans": 1, "frames": 1, "format": "ply"},
        {"sensor": "d435", "people": 1, "scans": 2, "frames": 2},
        {"sensor": "d435", "decoys": True, "scans": 1, "frames": 1},
        {"sensor": "vivid", "people": 1, "scans": 1, "format": "abs"},
    ],
    ids=lambda options: "-".join(map(str, options.values())),
)
def test_a_head_model_gives_the_reference_tools_files_byte_for_byte(tool, tmp_path, options):
    suite = Suite(model=tool["MODEL"], seed=100, **options)
    list(write_suite(suite, tmp_path / "ours"))
    arguments = SimpleNamespace(**vars(suite), out=tmp_path / "theirs")
    rows = [tool["write_scan"](arguments, divmod(i, suite.scans)) for i in range(suite.size)]

    manifest = tmp_path / "ours/manifest.csv"
    assert list(csv.reader(manifest.read_text().splitlines()))[1:] == [
        list(map(str, row)) for row in rows
    ]
    manifest.unlink()
    ours, theirs = contents(tmp_path / "ours"), contents(tmp_path / "theirs")
    assert ours.keys() == theirs.keys()
    assert [path for path in ours if ours[path] != theirs[path]] == []


def test_hair_beards_and_spectacles_are_the_reference_tools(tool):
    model, population = tool["load_model"](tool["MODEL"]), load_population(tool["MODEL"])
    seed = 137  # whose first person has all three
    sitter = member(population, seed, 0, np.float64)
    assert sitter.has_fringe and sitter.has_beard and sitter.has_glasses
    ours = pose_head(sitter, np.random.default_rng(2), "smile", True)
    person, day = np.random.default_rng([seed, 0, 0]), np.random.default_rng(2)
    vertices, _, hairiness = zip(*tool["pose_head"](model, person, day, "smile", True), strict=True)
    assert len(vertices) == 3  # a head and two rims
    assert abs(ours.vertices - np.concatenate(vertices)).max() < 1e-9
    assert abs(ours.hairiness - np.concatenate(hairiness)).max() < 1e-9


def test_many_processes_write_what_one_does(tmp_path):
    small = Suite(sensor="rma", people=1, scans=3, warp=1.0, spread=0.5)
    list(write_suite(small, tmp_path / "small"))
    paths = list(write_suite(replace(small, people=6), tmp_path / "large"))
    assert paths == sorted((tmp_path / "large").rglob("*.ply"))
    assert len(paths) == 18
    assert contents(tmp_path / "small/p00000") == contents(tmp_path / "large/p00000")


def test_an_interrupted_suite_has_no_manifest(tmp_path):
    scans = write_suite(Suite(sensor="rma", people=2, scans=1), tmp_path / "out")
    assert next(scans).is_file()
    scans.close()
    assert not (tmp_path / "out/manifest.csv").exists()
