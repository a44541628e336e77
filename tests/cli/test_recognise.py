import json
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from terminal import Gallery, InputError
from terminal.cli.main import app
from tests.evaluation.sample import MEMBERS, write_site


def run(*arguments):
    """The exit status, the objects on stdout, and stderr."""
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return result.exit_code, list(map(json.loads, result.stdout.splitlines())), result.stderr


def column(name, results):
    return [result[name] for result in results]


def templates():
    with Gallery.open("gallery.db", read_only=True) as gallery:
        return {person.name: person.templates for person in gallery.people.search()}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def scan(site):
    scan = write_site(site)
    assert run("enroll", "--from", site, "--gallery", site / "gallery.db")[0] == 0
    return scan


@pytest.fixture
def enrolled(site, scan):
    shutil.copy(site / "gallery.db", "gallery.db")


def test_members_are_named_and_the_gallery_is_left_untouched(enrolled, scan):
    before = Path("gallery.db").read_bytes()
    status, results, _ = run("identify", *(scan(f"{name}1") for name in MEMBERS))
    assert (status, column("person", results)) == (0, list(MEMBERS))
    assert list(results[0]) == ["scan", "decision", "person", "score", "reason", "ms"]
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def test_a_batch_goes_on_past_bad_files_and_keeps_its_order(enrolled, scan):
    Path("empty.ply").touch()
    scans = ["./missing.png", scan("ada1"), scan("stranger1"), "empty.ply", scan("ball")]
    status, results, errors = run("identify", *scans, "--top", 2)
    assert (status, column("scan", results)) == (2, scans)
    assert column("decision", results) == ["error", "accept", "reject", "error", "no_face"]
    assert column("person", results) == [None, "ada", None, None, None]
    assert list(map(len, column("candidates", results))) == [0, 2, 2, 0, 0]
    assert ["missing.png" in line for line in errors.splitlines()] == [True, False]


def test_top_lists_everyone_once_best_first_even_for_a_stranger(enrolled, scan):
    status, [result], _ = run("identify", scan("stranger1"), "--top", 99)
    scores = column("score", result["candidates"])
    assert (status, sorted(column("person", result["candidates"]))) == (1, list(MEMBERS))
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == result["score"]


def test_verify_accepts_only_the_person_claimed(enrolled, scan):
    status, results, _ = run("verify", " ADA", scan("ada2"), scan("ben2"))
    assert (status, column("person", results)) == (1, ["ada", None])
    with pytest.raises(InputError, match="nobody named 'eve'"):
        run("verify", "eve", scan("ball"))


def test_only_an_enrolment_makes_a_gallery(scan):
    with pytest.raises(InputError, match="no gallery"):
        run("identify", scan("ada1"))
    assert run("enroll", "ada", scan("ball"))[0] == 1
    assert run("enroll", "ada", "missing.png")[0] == 2
    assert not list(Path().iterdir())


def test_enrolling_a_data_set_again_finishes_it_and_doubles_nobody(site, scan):
    run("enroll", "ben", scan("ben0"))
    status, results, _ = run("enroll", "--from", site)
    assert column("outcome", results) == ["enrolled", "already_enrolled", "enrolled", "enrolled"]
    assert (status, templates()) == (0, dict.fromkeys(MEMBERS, 1))


def test_enrolling_a_data_set_lists_each_bad_scan_and_goes_on(scan):
    rows = [f"{scan('ada0')},ada", "gone.png,gone", f"{scan('ball')},ball", f"{scan('ada1')},twin"]
    rows += [f"{scan('cem0')},{'x' * 300}", f"{scan('ben0')},ben"]
    Path("manifest.csv").write_text("\n".join(["path,subject", *rows]))
    status, results, errors = run("enroll", "--from", ".")
    outcomes = ["enrolled", "error", "no_face", "refused", "error", "enrolled"]
    assert (status, column("outcome", results), list(templates())) == (2, outcomes, ["ada", "ben"])
    assert "gone.png" in errors


@pytest.mark.parametrize(("name", "face"), [("eve", "ada1"), ("ada", "stranger0")])
def test_a_second_name_or_a_second_face_needs_force(enrolled, scan, name, face):
    assert run("enroll", name, scan(face))[0] == 1
    assert sum(templates().values()) == 4
    assert run("enroll", name, scan(face), "--force")[0] == 0
    assert sum(templates().values()) == 5


@pytest.mark.parametrize("arguments", [[], ["ada", "--from", "."], [" ", "a.png"], ["a.png"]])
def test_enroll_needs_a_name_or_a_data_set(arguments):
    Path("a.png").touch()
    with pytest.raises(InputError, match=r"(?i)name"):
        run("enroll", *arguments)


def test_intrinsics_can_be_given_for_a_bare_depth_image(enrolled, scan):
    shutil.copy(scan("ada1"), "bare.png")
    camera = json.loads(Path(scan("ada1")).with_name("intrinsic.json").read_text())
    lens = ",".join(str(camera["intrinsic_matrix"][i]) for i in (0, 4, 6, 7))
    assert run("identify", "bare.png")[0] == 2
    hints = "--intrinsics", lens, "--depth-scale", camera["depth_scale"]
    assert run("identify", "bare.png", *hints)[1][0]["person"] == "ada"


def test_inspect_gives_the_same_fields_with_or_without_a_face_and_draws_it(scan):
    status, (face, ball), _ = run("inspect", scan("ada0"), scan("ball"), "--plot", "face.png")
    assert (status, face["face"], ball["face"], ball["nose"]) == (1, True, False, None)
    assert list(face) == list(ball)
    assert 1100 < face["nose"][2] < 1700
    assert abs(face["yaw"]) < 15
    assert Image.open("face.png").width > 1000
    assert Path("face.png").stat().st_mode & 0o077 == 0


def test_a_plot_never_replaces_a_scan(scan):
    shutil.copy(scan("ada0"), "first.png")
    with pytest.raises(InputError, match="would be lost"):
        run("inspect", "--plot", "first.png", scan("ada1"))
    assert Path("first.png").read_bytes() == Path(scan("ada0")).read_bytes()


@pytest.mark.parametrize("command", [["identify"], ["verify", "ada"]])
def test_a_script_is_not_told_to_admit_someone_outside_their_hours(enrolled, scan, command):
    for days_on, status, reason in (3, 1, "not allowed: outside their hours"), (0, 0, "recognised"):
        day = date.today() + timedelta(days_on)
        run("people", "access", "ada", "--hours", f"{day:%a}-{day + timedelta(1):%a}")
        found = run(*command, scan("ada1"))
        assert (found[0], column("reason", found[1])) == (status, [reason])
