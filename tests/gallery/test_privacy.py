import os
import random
import re
import sqlite3
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import pytest

from terminal.gallery import codec, copies, store
from terminal.gallery.gallery import Gallery
from terminal.gallery.templates import Derived
from tests.gallery.sample import CONSENT, MODEL, derived, enrol, surface

NAME = "Wilhelmina Quixote"


def on_disk(pattern="gallery.db*"):
    """Read by another program, since closing a file here would drop SQLite's locks on it."""
    return subprocess.check_output(["cat", *Path().glob(pattern)])


def pieces(*blobs):
    return [blob[at : at + 16] for blob in blobs for at in range(0, len(blob) - 16, 200)]


def traces():
    """Those parts of the person called NAME that can be found in the gallery's files."""
    face, data = pieces(codec.encode(surface(1)), derived(1).summary, derived(1).detail), on_disk()
    return [each for each in (b"Wilhelmina", b"wilhelmina", *face) if each in data]


@pytest.fixture
def member(gallery):
    enrol(gallery, "Before", 0)
    key = enrol(gallery, NAME, 1).key
    enrol(gallery, "After", 2)
    gallery.events.record("accept", key, f"welcome, {NAME}", 8.0)
    assert len(traces()) > 50
    return key


def test_erasing_leaves_no_byte_while_a_kiosk_runs(gallery, member):
    gallery.changes(MODEL)
    Path("gallery.db.0badf00d.partial").write_text(NAME)
    with Gallery.open("gallery.db") as command:
        command.people.rename(member, "Wilhelmina the Second")
        command.templates.set_derived(*command.templates.of(member), derived(5, "new", 700, 900))
        command.people.erase(member)
        assert traces() == []
    assert gallery.check() == []


def test_erasing_waits_for_a_reader_to_finish(gallery, member):
    with closing(sqlite3.connect("gallery.db", check_same_thread=False)) as reader:
        reader.executescript("BEGIN; SELECT * FROM names")
        finish = threading.Timer(0.2, reader.rollback)
        finish.start()
        gallery.people.erase(member)
        assert traces() == []
        finish.join()


@pytest.mark.parametrize("by_kiosk", [True, False])
def test_a_reader_that_stays_only_delays_the_wiping(gallery, member, monkeypatch, by_kiosk):
    monkeypatch.setattr(store, "SWEEP_PATIENCE", 0.05)
    with closing(sqlite3.connect("gallery.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM names")
        gallery.people.erase(member)
        assert gallery.people.get(member) is None
        assert not gallery.sweep()
    assert traces()
    if by_kiosk:
        gallery.retention.apply(None, None)
    else:
        Gallery.open("gallery.db").close()
    assert traces() == []


def test_no_stale_copy_outlives_much_coming_and_going(gallery):
    """With plain deletes, SQLite's rebalancing leaves some of these behind."""
    rng, marks = random.Random(1), {}

    def mark(key, padding):
        marks[key].append(f"<{rng.getrandbits(48):012x}>")
        return marks[key][-1] + "x" * rng.randrange(padding)

    def derive(key, template):
        made = [mark(key, size).encode() for size in (600, 6000)]
        gallery.templates.set_derived(template, Derived(MODEL, *made))

    small, templates, erased = surface(1, radius=5), {}, set()
    with gallery.transaction():
        for _ in range(1500):
            key = gallery.people.add("New", CONSENT).key
            marks[key] = []
            gallery.people.rename(key, mark(key, 80))
            templates[key] = gallery.templates.add(key, small)
            derive(key, templates[key])
        for key in rng.sample(list(marks), 1200):
            if rng.random() < 0.3:
                gallery.people.rename(key, mark(key, 80))
                derive(key, templates[key])
            else:
                gallery.people.erase(key)
                erased.add(key)
    found = {each.decode() for each in re.findall(rb"<[0-9a-f]{12}>", on_disk())}
    assert {key for key in marks if found & set(marks[key])} == marks.keys() - erased


def test_restoring_leaves_no_byte_of_those_enrolled_since(gallery):
    copies.backup(gallery, Path("backup.db"))
    enrol(gallery, NAME, 1)
    copies.restore(Path("backup.db"), Path("gallery.db"), replace=True)
    assert traces() == []


def test_every_file_is_for_its_owner_alone(any_key):
    umask = os.umask(0)
    try:
        with Gallery.open("gallery.db", create=True, key_file=any_key) as gallery:
            enrol(gallery, NAME, 1)
            copies.backup(gallery, Path("backup.db"))
            copies.restore(Path("backup.db"), Path("copy.db"), any_key)
            modes = {path.name: path.stat().st_mode & 0o777 for path in Path().iterdir()}
    finally:
        os.umask(umask)
    side_files = ["gallery.db-wal", "gallery.db-shm"]
    made = ["gallery.db", "backup.db", "copy.db", "gallery.key", *side_files]
    assert modes == dict.fromkeys(made, 0o600)


def test_a_gallery_copied_in_with_loose_permissions_is_closed_to_others():
    Gallery.open("gallery.db", create=True).close()
    Path("gallery.db").chmod(0o664)
    with Gallery.open("gallery.db"):
        assert {path.stat().st_mode & 0o777 for path in Path().iterdir()} == {0o600}


def test_with_a_key_neither_the_gallery_nor_its_backup_can_be_read(key_file):
    with Gallery.open("gallery.db", create=True, key_file=key_file) as gallery:
        enrol(gallery, NAME, 1)
        copies.backup(gallery, Path("gallery.db.backup"))
        assert traces() == []
        assert b"SQLite" not in on_disk()


def test_encrypting_leaves_no_plain_byte_even_in_the_old_file(gallery, member):
    gallery.close()
    with Path("gallery.db").open("rb") as old:
        copies.encrypt(Path("gallery.db"), Path("new.key"))
        assert set(old.read()) == {0}
    assert traces() == []
