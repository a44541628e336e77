import os
from pathlib import Path

import pytest

from terminal.gallery import copies
from terminal.gallery.gallery import Gallery
from terminal.gallery.store import Store
from terminal.scan import InputError
from tests.gallery.sample import MODEL, derived, enrol, files, names, run_sql

GALLERY, BACKUP = Path("gallery.db"), Path("backup.db")


def back_up_ada_then_enrol_bea(key_file=None):
    with Gallery.open(GALLERY, create=True, key_file=key_file) as gallery:
        enrol(gallery, "Ada", 1)
        copies.backup(gallery, BACKUP)
        enrol(gallery, "Bea", 2)


def test_a_running_kiosk_follows_a_restore(any_key):
    back_up_ada_then_enrol_bea(any_key)
    backup = BACKUP.read_bytes()
    with Gallery.open(GALLERY, key_file=any_key) as kiosk:
        assert names(kiosk) == ["Ada", "Bea"]
        copies.restore(BACKUP, GALLERY, any_key, replace=True)
        assert names(kiosk) == ["Ada"]
        assert kiosk.events.latest(1)[0].kind == "restore"
        enrol(kiosk, "Cy", 3)
        assert kiosk.check() == []
        assert kiosk.store.value("PRAGMA journal_mode") == "wal"
    assert BACKUP.read_bytes() == backup
    assert set(files()) == {"gallery.db", "backup.db", "gallery.key"}


def test_nothing_is_replaced_unasked():
    back_up_ada_then_enrol_bea()
    before = files()
    with pytest.raises(InputError, match="--yes"):
        copies.restore(BACKUP, GALLERY)
    with Gallery.open(GALLERY) as gallery, pytest.raises(InputError, match="--yes"):
        copies.backup(gallery, BACKUP)
    assert files() == before


@pytest.mark.parametrize("target", ["gallery.db", "gallery.db-wal", "link", "gallery.key", "."])
def test_a_backup_replaces_nothing_but_a_backup(gallery, key_file, target):
    Path("link").symlink_to(GALLERY)
    key = key_file.read_text()
    with pytest.raises(InputError, match=target):
        copies.backup(gallery, Path(target), replace=True)
    assert (key_file.read_text(), gallery.check()) == (key, [])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: BACKUP.unlink(),
        lambda: BACKUP.write_bytes(b""),
        lambda: os.truncate(BACKUP, 40_000),
        lambda: BACKUP.write_bytes(BACKUP.read_bytes().replace(derived(1).detail[:9], bytes(9))),
        lambda: run_sql(BACKUP, "PRAGMA user_version = 99"),
        lambda: run_sql(BACKUP, "DELETE FROM names"),
        lambda: run_sql(BACKUP, "DELETE FROM surfaces"),
    ],
)
def test_a_bad_backup_is_refused_by_name_and_changes_nothing(spoil):
    back_up_ada_then_enrol_bea()
    spoil()
    before = files()
    with pytest.raises(InputError, match=r"backup\.db"):
        copies.restore(BACKUP, GALLERY, replace=True)
    assert files() == before


def test_a_damaged_gallery_never_replaces_a_good_backup():
    back_up_ada_then_enrol_bea()
    GALLERY.write_bytes(GALLERY.read_bytes().replace(derived(2).summary, bytes(600)))
    before = files()
    with Gallery.open(GALLERY) as gallery, pytest.raises(InputError, match=r"gallery\.db is dam"):
        copies.backup(gallery, BACKUP, replace=True)
    assert files() == before


def test_restoring_over_an_unreadable_gallery_sets_it_aside():
    back_up_ada_then_enrol_bea()
    GALLERY.write_bytes(b"ruined" * 1000)
    aside = copies.restore(BACKUP, GALLERY, replace=True)
    assert aside.read_bytes() == b"ruined" * 1000
    with Gallery.open(GALLERY) as gallery:
        assert names(gallery) == ["Ada"]


def test_restoring_never_replaces_a_newer_gallery():
    back_up_ada_then_enrol_bea()
    run_sql(GALLERY, "PRAGMA user_version = 99")
    before = files()
    with pytest.raises(InputError, match="newer version"):
        copies.restore(BACKUP, GALLERY, replace=True)
    assert files() == before


def test_an_encrypted_gallery_holds_all_that_the_plain_one_did():
    back_up_ada_then_enrol_bea()
    with Gallery.open(GALLERY) as plain:
        people, changes = plain.people.search(), plain.changes(MODEL)
    copies.encrypt(GALLERY, Path("new.key"))
    with Gallery.open(GALLERY, key_file="new.key") as sealed:
        assert (sealed.people.search(), sealed.changes(MODEL)) == (people, changes)
        sealed.people.erase(people[0].key)
        assert sealed.changes(MODEL).people == [people[1].key]
    with pytest.raises(InputError, match="encrypted already"):
        copies.encrypt(GALLERY, Path("new.key"))


def test_a_gallery_in_use_is_not_encrypted(key_file):
    back_up_ada_then_enrol_bea()
    # Through SQLCipher, as two builds of SQLite in one process do not see each other's locks.
    with Gallery(Store(GALLERY, "")) as kiosk:
        with pytest.raises(InputError, match="stop the kiosk"):
            copies.encrypt(GALLERY, key_file)
        enrol(kiosk, "Cy", 3)
    with Gallery.open(GALLERY) as gallery:
        assert names(gallery) == ["Ada", "Bea", "Cy"]


def test_a_backup_whose_name_is_like_a_draft_s_is_not_swept_away(gallery):
    person, kept = enrol(gallery, "Ada", 1), Path("gallery.db.monday.partial-site")
    copies.backup(gallery, kept)
    gallery.people.erase(person.key)
    assert kept.exists()
