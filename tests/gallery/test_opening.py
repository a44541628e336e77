import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from terminal.gallery import connection, schema
from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import write_key
from terminal.scan import InputError
from tests.gallery.sample import MODEL, derived, enrol, files, names, run_sql

FIXTURES = Path(__file__).parent / "fixtures"


def make(path="gallery.db", key_file=None):
    with Gallery.open(path, create=True, key_file=key_file) as gallery:
        for seed in range(3):
            enrol(gallery, f"P{seed}", seed)
    return Path(path)


def overwrite(path, place, data):
    with path.open("r+b") as file:
        file.seek(place)
        file.write(data)


FAULTS = {
    "newer version": lambda path: run_sql(make(path), "PRAGMA user_version = 99"),
    "another program": lambda path: run_sql(path, "CREATE TABLE people (name)"),
    "another program's": lambda path: run_sql(
        path, "PRAGMA journal_mode = WAL; PRAGMA user_version = 1; CREATE TABLE t (x)"
    ),
    "not a gallery": lambda path: path.write_text("name,card\n" * 500),
    "is not a gallery": lambda path: path.write_text("x"),
    "damaged": lambda path: os.truncate(make(path), 50_000),
    "is damaged": lambda path: overwrite(make(path), 8192, b"\xff" * 8192),
}


@pytest.mark.parametrize("options", [{}, {"create": True}, {"read_only": True}], ids=str)
@pytest.mark.parametrize("cause", FAULTS)
def test_a_file_that_is_not_a_sound_gallery_is_refused_by_name_and_untouched(cause, options):
    path = Path("odd.db")
    FAULTS[cause](path)
    path.chmod(0o644)
    before = files()
    with pytest.raises(InputError, match=f"odd.db.*{cause}"):
        Gallery.open(path, **options)
    assert files() == before
    assert path.stat().st_mode & 0o777 == 0o644


def test_another_programs_unfinished_log_is_left_alone():
    with closing(sqlite3.connect("theirs.db")) as theirs:
        theirs.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x)")
        shutil.copy("theirs.db", "odd.db")
        shutil.copy("theirs.db-wal", "odd.db-wal")
    before = files()
    with pytest.raises(InputError, match="another program"):
        Gallery.open("odd.db", create=True)
    assert files().items() >= before.items()


@pytest.mark.parametrize("options", [{}, {"read_only": True}], ids=str)
def test_a_missing_gallery_is_not_created_unasked(options):
    with pytest.raises(InputError, match=r"no gallery at gallery\.db"):
        Gallery.open("gallery.db", **options)
    assert files() == {}


def test_a_gallery_cannot_be_made_in_a_missing_folder():
    with pytest.raises(InputError, match="no folder"):
        Gallery.open("nowhere/gallery.db", create=True)


def test_a_path_is_never_read_as_an_address():
    path = make("a b?mode=ro#%41é.db")
    assert list(files()) == [path.name]


def test_reading_leaves_every_file_as_it_was(any_key):
    make(key_file=any_key)
    before = files()
    with Gallery.open("gallery.db", key_file=any_key, read_only=True) as gallery:
        assert len(gallery.changes(MODEL).templates) == 3
        with pytest.raises(InputError, match="only for reading"):
            gallery.events.record("accept")
    assert files() == before


def test_a_gallery_in_a_read_only_folder_is_read_without_side_files(monkeypatch):
    make()
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    with Gallery.open("gallery.db", read_only=True) as gallery:
        assert names(gallery) == ["P0", "P1", "P2"]
        assert list(files()) == ["gallery.db"]


def test_a_gallery_in_memory_touches_no_file():
    gallery = Gallery.in_memory()
    gallery.people.erase(enrol(gallery, "Ada", 1).key)
    assert (gallery.sweep(), files()) == (True, {})


def test_a_wrong_missing_or_needless_key_is_told_apart(key_file, capfd):
    make("sealed.db", key_file)
    make("plain.db")
    write_key(Path("other.key"))
    Path("short.key").write_text("password")
    before = files()
    for path, key, message in [
        ("sealed.db", None, "sealed.db.*needs its key_file"),
        ("sealed.db", "other.key", "sealed.db.*another key"),
        ("sealed.db", "short.key", "short.key is not a key file"),
        ("sealed.db", "lost.key", "cannot read the key lost.key"),
        ("plain.db", key_file, "plain.db is not encrypted.*faceterm encrypt"),
    ]:
        with pytest.raises(InputError, match=message):
            Gallery.open(path, create=True, key_file=key)
    assert files() == before
    assert capfd.readouterr().err == ""


def test_a_key_file_survives_an_editor(key_file):
    make(key_file=key_file)
    key_file.write_text(f"\ufeff {key_file.read_text().strip().upper()}\r\n\r\n")
    with Gallery.open("gallery.db", key_file=key_file) as gallery:
        assert gallery.people.count() == 3


def test_a_changed_bit_in_a_template_is_noticed():
    path = make()
    overwrite(path, path.read_bytes().index(derived(1).summary) + 5, b"??")
    with Gallery.open(path) as gallery:
        assert "checksum" in gallery.check()[0]
        with pytest.raises(InputError, match=r"gallery\.db is damaged"):
            gallery.changes(MODEL)


def test_damage_deep_in_a_large_gallery_is_found_by_its_check(any_key, monkeypatch):
    monkeypatch.setattr(connection, "CHECKED_WHOLE", 0)
    path = make(key_file=any_key)
    overwrite(path, path.stat().st_size - 20_000, b"\xff" * 20_000)
    with Gallery.open(path, key_file=any_key) as gallery:
        assert "gallery.db is damaged" in gallery.check()[0]


def test_a_gallery_that_is_replaced_under_a_kiosk_gives_no_stale_answer(gallery):
    ada = enrol(gallery, "Ada", 1)
    make("other.db").replace("gallery.db")
    with pytest.raises(InputError, match="replaced"):
        gallery.people.get(ada.key)


def test_a_migration_is_applied_whole_or_not_at_all(monkeypatch):
    make()
    step = "ALTER TABLE people ADD COLUMN badge;\nDELETE FROM events;\n"
    released = list(schema.MIGRATIONS)
    before = files()
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, step + "DROP TABLE missing;\n"])
    with pytest.raises(InputError, match="missing"):
        Gallery.open("gallery.db")
    assert files() == before
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, step])
    with Gallery.open("gallery.db") as gallery:
        assert gallery.store.rows("SELECT badge FROM people") == [(None,)] * 3
        assert gallery.store.value("PRAGMA user_version") == len(released) + 1


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_a_gallery_of_every_format_still_opens(version):
    shutil.copy(FIXTURES / f"format-{version}.db", "gallery.db")
    with Gallery.open("gallery.db") as gallery:
        assert gallery.check() == []
        listed = [(p.name, p.templates, p.enabled) for p in gallery.people.search()]
        assert listed == [("Ada", 2, True), ("Zoë", 1, False), ("山田", 1, True)]
        stale = gallery.templates.fetch(gallery.changes("a later model").lacking)
        faces = [template.surface for template in stale]
        assert [face.seen.sum() > 3000 for face in faces] == [True] * 4
        gallery.people.erase(gallery.people.named("Zoë").key)
        assert enrol(gallery, "Ada", 1).templates == 3
