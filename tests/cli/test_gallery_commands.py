"""`people`, `log`, `backup`, `restore` and `encrypt`, as an operator runs them."""

import base64
import csv
import json
import re
import shlex
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from terminal.cli.main import main
from terminal.gallery import codec, store
from terminal.gallery.gallery import Gallery
from tests.gallery.sample import derived, enrol, files, surface

PROGRAM = [sys.executable, "-c", "from terminal.cli.main import main; main()"]


@pytest.fixture(autouse=True)
def _two_people(tmp_path):
    with Gallery.open(tmp_path / "gallery.db", create=True, terminal="front") as gallery:
        ada = enrol(gallery, "Ada Zoë", 1)
        enrol(gallery, "=1+1", 2)
        gallery.events.record("accept", ada.key, "match", 7.25)
        gallery.events.record("reject", reason="no match")


@pytest.fixture
def run(monkeypatch, capsys):
    """Gives stdout, parsed if it is JSON, or stderr if the status is to be 2."""

    def run(line, status=0):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["faceterm", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        if status:
            return err
        return [json.loads(each) for each in out.splitlines()] if "--json" in line else out

    return run


def listed(run, options=""):
    rows = run(f"people list --json {options}")
    return [(row["name"], row["templates"], row["enabled"]) for row in rows]


def test_people_are_listed_searched_and_changed(run):
    assert listed(run) == [("=1+1", 1, True), ("Ada Zoë", 1, True)]
    run("people rename 'ADA  ZOË' Grace")
    run("people disable grace")
    assert listed(run, "RAC") == listed(run, "--limit 1 --offset 1") == [("Grace", 1, False)]
    assert "disabled" in run("people show Grace")
    run("people enable Grace")
    run("people remove-template Grace 1 --yes")
    assert listed(run, "grace") == [("Grace", 0, True)]
    actions = [event["kind"] for event in run("log --json --last 4")]
    assert actions == ["rename", "disable", "enable", "remove-template"]


def test_one_date_is_changed_without_the_other(run):
    run("people access =1+1 --from 2020-01-01 --until '31 Dec 2020'")
    assert "expired" in run("people list 1+1")
    (person,) = run("people access =1+1 --from none --json")
    assert (person["valid_from"], person["valid_until"]) == (None, "2020-12-31")


def test_show_gives_all_that_is_held_on_one_person(run):
    (held,) = run("people show 'ada zoë' --json")
    (template,) = held["templates"]
    assert base64.b64decode(template["surface"]) == codec.encode(surface(1))
    assert base64.b64decode(template["detail"]).startswith(derived(1).detail)
    assert held["consent"]["how"] == "vouched for"
    assert held["last_seen"] == held["events"][-1]["time"]
    assert [event["kind"] for event in held["events"]] == ["add", "enroll", "accept"]


def test_erasing_needs_a_yes_and_leaves_no_name(run):
    assert "--yes" in run("people erase 'Ada Zoë'", 2)
    assert len(listed(run)) == 2
    run("people erase 'Ada Zoë' --yes")
    assert listed(run) == [("=1+1", 1, True)]
    assert "Ada" not in run("log")
    assert b"Ada Zo" not in b"".join(files().values())


def test_erasing_says_when_a_reader_holds_the_old_bytes(run, monkeypatch):
    monkeypatch.setattr(store, "SWEEP_PATIENCE", 0)
    with closing(sqlite3.connect("gallery.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM names")
        assert "another program is reading" in run("people erase =1+1 --yes", 2)
    assert len(listed(run)) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("people show Nobody", "Nobody"),
        ("people rename =1+1 'ada zoë'", "already enrolled"),
        ("people remove-template =1+1 2 --yes", "none is number 2"),
        ("people access =1+1 --until 01/02/2030", "2030-02-01"),
        ("people list --gallery other.db", "other.db"),
        ("people disable x --gallery other.db", "other.db"),
        ("log --person Nobody", "Nobody"),
        ("log --since soon", "soon"),
        ("log --csv gallery.db --yes", "not a .csv"),
        ("backup nowhere/copy.db", "no folder"),
        ("backup copy.db --gallery other.db", "other.db"),
        ("restore missing.db --yes", "missing.db"),
        ("encrypt", "name a key file"),
        ("encrypt new.key --gallery other.db", "other.db"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(run, line, cause):
    before = files()
    (message,) = run(line, 2).splitlines()
    assert cause in message
    assert files() == before


def test_the_log_is_filtered(run):
    (accept,) = run("log --json --person 'ada zoë' --outcome Accept --since 1h --until today")
    assert (accept["person"], accept["score"], accept["terminal"]) == ("Ada Zoë", 7.25, "front")
    assert len(run("log --json --outcome accept,reject")) == 2
    assert run("log --json --until 2001-01-01") == run("log --json --last 0") == []


def test_the_log_is_exported_for_a_spreadsheet(run):
    run("log --csv log.csv --outcome enroll")
    assert Path("log.csv").stat().st_mode & 0o777 == 0o600
    with Path("log.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["person"] for row in csv.DictReader(file)] == ["Ada Zoë", "'=1+1"]


def test_the_log_is_followed_live():
    command = [*PROGRAM, "log", "--follow", "--json", "--last", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["kind"] == "reject"
            with Gallery.open("gallery.db") as gallery:
                gallery.events.record("unsure")
            assert json.loads(follower.stdout.readline())["kind"] == "unsure"
        finally:
            follower.send_signal(signal.SIGTERM)


def test_a_backup_is_restored_only_when_asked(run):
    run("backup monday.db")
    run("people erase =1+1 --yes")
    assert "--yes" in run("restore monday.db", 2)
    assert len(listed(run)) == 1
    assert "2 people" in run("restore monday.db --yes")
    assert "2 people" in run("restore monday.db --gallery new.db")
    assert listed(run) == listed(run, "--gallery new.db")


@pytest.mark.parametrize("shut_out", ["erase --yes", "disable"])
def test_a_restore_names_whoever_it_lets_in_again(run, shut_out):
    run("backup monday.db")
    run(f"people {shut_out} =1+1")
    assert run("restore monday.db --yes --json")[0]["readmitted"] == ["=1+1"]
    assert "enter again" not in run("restore monday.db --yes")


def test_an_encrypted_gallery_works_once_its_key_is_in_the_settings(run):
    before = listed(run)
    run("encrypt gallery.key")
    assert "key_file" in run("people list", 2)
    Path("faceterm.toml").write_text('key_file = "gallery.key"')
    run("backup monday.db")
    run("restore monday.db --yes")
    assert listed(run) == before


def test_a_key_can_be_made_before_the_gallery(run):
    Path("gallery.db").unlink()
    run("encrypt gallery.key")
    assert list(files()) == ["gallery.key"]


@pytest.mark.parametrize("command", ["people list", "log"])
def test_reading_imports_nothing_heavy(command):
    timed = [sys.executable, "-X", "importtime", *PROGRAM[1:], *command.split()]
    done = subprocess.run(timed, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"numpy", "numba", "open3d", "sqlite_utils"}


def test_the_manuals_examples_run(run):
    manual = (Path(__file__).parents[2] / "docs" / "gallery.md").read_text(encoding="utf-8")
    run("people rename =1+1 Ada")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert listed(run)[0] == ("Ada", 1, False)
    run("people rename Ada 'Ada Lovelace'")
    Path("faceterm.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    for line in re.findall(r"^faceterm (?!.*--follow)(.*)", manual, re.MULTILINE):
        run(line)
        if line.startswith("encrypt"):
            Path("faceterm.toml").write_text('key_file = "gallery.key"')
    assert set(files()) >= {"january.csv", "monday.db", "gallery.key"}
