import shutil
from pathlib import Path

import pytest

from terminal import InputError
from terminal.engine.model import SHIPPED, load_model
from tests.cli.test_recognise import column, run
from tests.evaluation.sample import write_site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def scan(site):
    return write_site(site)


def listing(name, scan, *rows):
    Path(name).write_text("\n".join(["path,subject", *(f"{scan(s)},{who}" for s, who in rows)]))
    return name


def test_each_set_has_its_own_people_and_bad_scans_are_left_out(scan, monkeypatch):
    given = []

    def refit(faces, subjects, credit, each):
        given.extend(subjects)
        return load_model()

    monkeypatch.setattr("terminal.evaluation.training.refit", refit)
    one = listing("one.csv", scan, ("ada0", "a"), ("ball", "b"), ("ada1", "a"))
    two = listing("two.csv", scan, ("ben0", "a"), ("gone", "a"), ("ada0", "c"))
    status, [found], errors = run("train", one, two, "--out", "site.npz")
    assert given[0] == given[1] != given[2]
    assert (status, found["people"], found["scans"]) == (2, 2, 3)
    assert column("scan", found["failures"]) == [scan("ball"), scan("gone")]
    assert len(errors.splitlines()) == 2


def test_too_little_data_leaves_the_old_model_as_it_was(scan):
    shutil.copy(SHIPPED, "site.npz")
    with pytest.raises(InputError, match=r"cannot train on one\.csv"):
        run("train", listing("one.csv", scan, ("ada0", "a")), "--out", "site.npz", "--yes")
    assert Path("site.npz").read_bytes() == SHIPPED.read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["one.csv", "site.npz"]


def test_a_model_is_replaced_only_if_asked_and_another_file_never(site, scan):
    shutil.copy(SHIPPED, "site.npz")
    with pytest.raises(InputError, match="--yes"):
        run("train", site, "--out", "site.npz")
    with pytest.raises(InputError, match="would be lost"):
        run("train", site, "--out", site / "manifest.csv", "--yes")


def test_a_trained_model_is_private_and_recognises_people_enrolled_before_it(site, scan):
    run("enroll", "--from", site)
    status, [found], _ = run("train", site, "--out", "site.npz")
    assert (status, found["people"], found["scans"]) == (0, 4, 12)
    assert Path("site.npz").stat().st_mode & 0o077 == 0
    assert load_model("site.npz").key != load_model().key
    Path("faceterm.toml").write_text('model = "site.npz"')
    assert column("person", run("identify", scan("ben1"), scan("stranger1"))[1]) == ["ben", None]
