import csv
import re
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from terminal import Gallery, InputError, Recogniser, read_dataset, run_trial, split
from terminal.cli.main import app
from tests.cli.test_recognise import column, run
from tests.evaluation.sample import MEMBERS, write_site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def scan(site):
    return write_site(site)


@pytest.fixture
def manifest(scan):
    def write(*rows, name="set.csv"):
        with Path(name).open("w", newline="") as file:
            lines = [(scan(path), *rest) for path, *rest in rows]
            csv.writer(file).writerows([("path", "subject", "role"), *lines])
        return name

    return write


def scores_in(folder):
    with Path(folder, "scores.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_evaluate_gives_identify_s_own_scores_and_a_report_that_stands_alone(site, scan):
    status, [found], _ = run("evaluate", site, "--out", "out")
    assert not Path("gallery.db").exists()
    assert (status, found["people"], found["probes"], found["rank1"]) == (0, 4, 8, 1)
    assert (found["fpir"], found["vr_at_far"]["0.001"]) == (None, None)
    assert list(found["ms"]) == ["read", "register", "describe", "shortlist", "compare"]
    assert list(found["breakdown"]["take"]) == ["1", "2"]

    run("enroll", "--from", site)
    genuine = [row for row in scores_in("out") if row["genuine"] == "1"]
    _, results, _ = run("identify", *column("probe", genuine))
    scores = [float(row["score"]) for row in genuine]
    assert scores == pytest.approx(column("score", results), abs=0.01)
    assert found["tpir"] == column("decision", results).count("accept") / 8
    assert np.loadtxt("out/scores.txt")[:, 0].tolist() == [1] * 8 + [-1] * 24

    addresses = re.findall(r'(?:src|href)="(.{5})', Path("out/report.html").read_text())
    assert addresses == ["data:"] * (3 + 2 * 2 * 6)
    assert {path.stat().st_mode & 0o077 for path in Path("out").iterdir()} == {0}


def test_a_member_left_out_scores_as_in_a_gallery_that_never_held_them(site, scan):
    enrolled, probes = split(read_dataset(site))
    left_out = run_trial(enrolled, probes[:2]).rivals
    assert left_out == pytest.approx(run_trial(enrolled[1:], probes[:2]).rivals, abs=1e-3)


def test_bad_scans_count_against_the_result_and_are_listed(manifest):
    rows = [("ada0", "ada"), ("ada1", "ada"), ("ball", "ben"), ("ben1", "ben"), ("gone", "ada")]
    status, [found], errors = run("evaluate", manifest(*rows))
    assert (status, found["failed_to_enroll"], found["failed_to_acquire"]) == (2, 1, 1)
    assert (found["people"], found["probes"], found["rank1"]) == (2, 3, pytest.approx(1 / 3))
    assert column("stage", found["failures"]) == ["enroll", "acquire"]
    assert "gone" in errors


def test_a_report_is_written_even_if_nobody_enrols(manifest):
    _, [found], _ = run("evaluate", manifest(("ball", "ada"), ("ada1", "ada")), "--out", "out")
    assert (found["rank1"], found["eer"]) == (0, None)
    assert column("status", scores_in("out")) == ["failed_to_enroll"]


def test_roles_choose_the_gallery_and_look_alikes_are_not_refused(manifest):
    rows = [("ben1", "ben", "probe"), ("ben0", "ben", "gallery"), ("ben2", "twin", "gallery")]
    _, [found], _ = run("evaluate", manifest(*rows, ("stranger0", "eve", "probe")))
    assert (found["people"], found["failed_to_enroll"], found["tpir"]) == (2, 0, 0)
    assert (found["left_out"], found["stranger_searches"]) == (False, 1)


def test_a_second_data_set_gives_the_probes_and_no_scan_meets_itself(site, manifest):
    spring = manifest(("ada0", "ADA"), ("ada1", "ADA"), ("ben2", "Ben"))
    _, [found], _ = run("evaluate", site, "--probes", spring)
    assert (found["people"], found["probes"], found["rank1"]) == (4, 2, 1)


def test_names_stay_text_in_the_page_and_the_spreadsheet(manifest):
    rows = [("ada0", "<i>ada"), ("ada1", "<i>ada"), ("ben0", "=1+1")]
    run("evaluate", manifest(*rows), "--out", "out")
    assert "&lt;i&gt;ada" in Path("out/report.html").read_text()
    assert "<i>" not in Path("out/report.html").read_text()
    assert column("gallery_subject", scores_in("out")) == ["<i>ada", "'=1+1"]


def test_the_plain_report_says_what_it_cannot_measure(site, scan):
    text = CliRunner().invoke(app, ["evaluate", str(site)]).stdout
    assert re.search(r"Verified at 0.1% FAR +too few to measure", text)
    assert re.search(r"Rank-1 +100% \(\d", text)


def test_what_cannot_work_is_refused_before_any_scan_is_read(manifest):
    with pytest.raises(InputError, match=r"set\.csv: no scans are left to probe with"):
        run("evaluate", manifest(("gone", "ada")))
    two = manifest(("gone", "ada"), ("lost", "ada"))
    with pytest.raises(InputError, match="no variant 'z'"):
        run("evaluate", two, "--method", "profile-icp", "--variant", "z")
    with pytest.raises(InputError, match="not a folder"):
        run("evaluate", two, "--out", "set.csv/out")


def accept_threshold():
    with Gallery.open("gallery.db", read_only=True) as gallery:
        return Recogniser(gallery).thresholds(1).accept


def test_a_small_clean_site_is_not_loosened_and_learns_who_will_get_in(site, scan):
    run("enroll", "--from", site)
    status, [found], _ = run("calibrate", site)
    assert (status, found["change"], accept_threshold()) == (0, "unchanged", 3)
    assert "too little data" in found["reason"]
    _, results, _ = run("identify", *(scan(f"{name}{take}") for name in MEMBERS for take in "12"))
    assert found["tpir"] == column("decision", results).count("accept") / 8


def test_a_site_with_twins_is_tightened_until_reset(scan, manifest):
    run("enroll", "ada", scan("ada0"))
    _, [found], _ = run("calibrate", manifest(("ada0", "ada"), ("ada2", "twin"), ("ada1", "twin")))
    assert found["change"] == "tightened"
    assert accept_threshold() == pytest.approx(3 + found["shift"])
    assert run("identify", scan("ada1"))[1][0]["person"] is None
    run("calibrate", "--reset")
    assert run("identify", scan("ada1"))[1][0]["person"] == "ada"
    with Gallery.open("gallery.db") as gallery:
        assert [event.kind for event in gallery.events.latest(2)] == ["calibrate"] * 2
