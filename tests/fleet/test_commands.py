"""From one door to two, as an installer types it."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from terminal.capture.recorder import Recorder
from terminal.cli.checks import check_fleet
from terminal.cli.main import main
from terminal.cli.settings import load_settings
from terminal.gallery.gallery import Gallery
from tests.gallery.sample import enrol
from tests.kiosk.footage import FIRST, standing, with_members

MANUAL = Path(__file__).parents[2] / "docs" / "fleet.md"


@pytest.fixture
def run(site, monkeypatch, capsys, tmp_path):
    """Runs a command in a terminal's folder, with the settings that the manual gives."""

    def run(where, line, status=0):
        monkeypatch.chdir(tmp_path / where)
        monkeypatch.setattr(sys, "argv", ["faceterm", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        return [json.loads(each) for each in out.splitlines()] if "--json" in line else out + err

    example = re.search(r"```toml\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    example = re.sub(r"servers = .*", f"servers = {json.dumps(site.servers)}", example)
    for where in "front", "back":
        (tmp_path / where).mkdir()
        (tmp_path / where / "faceterm.toml").write_text(example)
    monkeypatch.setenv("FACETERM_FLEET_BUCKET", site.bucket)
    assert "--new-key" in run("front", "sync", 2)
    run("front", "sync --new-key site.key")
    shutil.copy("site.key", tmp_path / "back")
    return run


def doctor():
    return [(finding.status, finding.detail) for finding in check_fleet(load_settings())]


def test_someone_enrolled_at_one_door_is_known_at_the_next(run, monkeypatch):
    with Gallery.open("gallery.db", create=True) as gallery:
        with_members(gallery)
    Recorder(Path("../visit")).record(standing(FIRST, 6))
    assert doctor()[0] == ("note", "last in sync: never; waiting to go: 2")
    assert run("front", "sync") == "In sync: sent 2, received 0, people 2.\n"
    assert run("back", "sync --json")[0]["received"] == 2
    assert re.fullmatch(r"last in sync: \d+ s ago; waiting to go: 0", doctor()[0][1])
    assert run("back", "identify ../visit --json")[0]["person"] == "first"

    run("back", "backup old.db")
    assert "until the next sync" in run("back", "restore old.db --yes")
    assert doctor()[0][0] == "fault"
    for command in "identify", "verify first":
        assert "out of sync" in run("back", f"{command} ../visit --json", 1)[0]["reason"]
    run("back", "sync")

    monkeypatch.setenv("FACETERM_FLEET_OFFLINE_DAYS", "1e-9")
    (visit,) = run("back", "kiosk --source ../visit --json")
    assert (visit["decision"], "out of sync" in visit["reason"]) == ("reject", True)


def test_namesakes_are_listed_and_told_apart_by_id(run, made_up_faces):
    for seed, where in enumerate(["front", "back"]):
        with Gallery.open(f"../{where}/gallery.db", create=True) as gallery:
            enrol(gallery, "Ada", seed)
        said = run(where, "sync")
    assert "people flagged" in said
    one, other = run("back", "people flagged --json")
    assert (one["shared"], one["other_id"]) == ("name", other["id"])
    assert one["id"] in run("back", "people disable Ada", 2)
    assert "still has the same name" in run("back", f"people unflag {one['id']}")
    run("back", f"people erase {one['id']} --yes")
    assert run("back", "people flagged") == "Nobody is flagged.\n"


def test_rotating_the_key(run, made_up_faces):
    with Gallery.open("gallery.db", create=True) as gallery:
        enrol(gallery, "Ada", 1)
    run("front", "sync"), run("back", "sync")
    old = Path("site.key").read_text()
    assert "never replaced" in run("front", "sync --new-key site.key", 2)
    assert "--yes" in run("front", "sync --rotate-key", 2)
    assert Path("site.key").read_text() == old
    assert "holds a new key" in run("front", "sync --rotate-key --yes")
    assert Path("site.key").stat().st_mode & 0o777 == 0o600
    assert "not the site's key" in run("back", "sync", 2)
    assert "not the site's key" in run("back", "sync --rotate-key --yes", 2)
    assert Path("site.key").read_text() == old
    run("back", "sync --rebuild --yes")
    assert "not the site's key" in run("front", "sync", 2)
    shutil.copy("../back/site.key", "site.key")
    assert run("front", "sync --json")[0]["people"] == 1
    for name, kind in ("front", "rotate-key"), ("back", "rebuild"):
        assert len(run(name, f"log --outcome {kind} --json")) == 1
