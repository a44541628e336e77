"""What travels between terminals, and how edits on both sides settle."""

import shutil
from datetime import date

import pytest

from terminal.fleet import bucket, once
from terminal.fleet.exchange import Tally
from terminal.gallery import copies
from terminal.gallery.standing import OUT_OF_TOUCH
from terminal.scan import InputError
from tests.fleet.doors import settle
from tests.fleet.servers import Server
from tests.gallery.sample import CONSENT, MODEL, derived, files, run_sql

pytestmark = pytest.mark.usefixtures("made_up_faces")


@pytest.fixture
def pair(door):
    front, back = door("front"), door("back")
    ada = front.enrol("Ada Lovelace", 1)
    front.sync(), back.sync()
    return front, back, ada


def test_all_of_a_person_travels_with_what_the_model_derived(pair):
    front, back, ada = pair
    assert back.gallery.changes(MODEL).summaries == [derived(1).summary]
    back.people.rename(ada, "Ada King")
    back.enrol("Ada King", 2)
    back.gallery.templates.remove(back.gallery.templates.of(ada)[0])
    back.set(ada, card="77", pin="4321", hours="Mon-Fri 8-18", valid_until="2031-02-03")
    back.people.set_enabled(ada, False)
    back.set(back.people.add("No Face", CONSENT).key, card="78")
    assert (back.sync().sent, front.sync().received) == (2, 2)
    assert front.contents() == back.contents()
    person = front.gallery.credentials.holder("77")
    assert (person.name, person.enabled) == ("Ada King", False)
    assert person.valid_until == date(2031, 2, 3)
    assert front.gallery.credentials.of(ada).has_pin("4321")
    assert front.gallery.changes(MODEL).summaries == [derived(2).summary]
    news = {event.reason for event in front.gallery.events.read() if event.kind == "sync"}
    assert news == {"added", "changed PIN, card, dates, hours, name, templates; disabled"}
    again = back.sync()
    assert (again.sent, again.received) == (0, 0)


def test_edits_to_different_things_are_all_kept_and_so_is_every_template(pair):
    front, back, ada = pair
    for seed in range(2, 6):
        front.enrol("Ada Lovelace", seed), back.enrol("Ada Lovelace", 10 + seed)
    front.people.rename(ada, "Ada King")
    back.set(ada, card="77")
    settle(front, back)
    person = front.gallery.credentials.holder("77")
    assert (person.name, person.templates) == ("Ada King", 9)


def test_disabling_beats_any_number_of_enablings_that_did_not_know_of_it(pair):
    front, back, ada = pair
    back.people.set_enabled(ada, False)
    for enabled in False, True, False, True:
        front.people.set_enabled(ada, enabled)
    settle(front, back)
    assert not front.people.get(ada).enabled
    front.people.set_enabled(ada, True)
    settle(front, back)
    assert back.people.get(ada).enabled


@pytest.mark.parametrize("order", [1, -1])
def test_erasing_beats_an_edit_and_wipes_every_gallery(pair, order):
    front, back, ada = pair
    front.people.erase(ada)
    back.people.rename(ada, "Ada Lovelace King"), back.enrol("Ada Lovelace King", 2)
    settle(*[front, back][::order])
    assert back.names() == []
    assert not any(b"Lovelace" in content for content in files().values())
    front.enrol("Ada Lovelace", 1)  # and she may come back
    settle(front, back)
    assert back.names() == ["Ada Lovelace"]


def test_a_restore_undoes_no_erasure_even_one_that_was_not_sent(pair, tmp_path):
    front, back, ada = pair
    copies.backup(front.gallery, tmp_path / "old")
    front.people.erase(ada)
    copies.restore(tmp_path / "old", front.path, replace=True, in_fleet=True)
    assert front.names() == []
    settle(front, back)
    assert back.names() == []


def test_a_restore_undoes_no_disabling_that_was_not_sent(pair, tmp_path):
    front, back, ada = pair
    copies.backup(front.gallery, tmp_path / "old")
    front.people.set_enabled(ada, False)
    copies.restore(tmp_path / "old", front.path, replace=True, in_fleet=True)
    settle(front, back)
    assert (front.people.get(ada).enabled, back.people.get(ada).enabled) == (False, False)
    back.people.set_enabled(ada, True)
    settle(back, front)
    assert front.people.get(ada).enabled


@pytest.mark.parametrize("joined", [True, False])
def test_a_lost_gallery_that_is_restored_admits_nobody_until_it_has_caught_up(door, joined):
    front = door("front")
    ada, bob = front.enrol("Ada", 1), front.enrol("Bob", 2)
    if joined:
        front.sync()
    copies.backup(front.gallery, old := front.path.with_name("old"))
    front.people.erase(ada), front.people.set_enabled(bob, False), front.sync()
    copies.restore(old, front.path.with_name("spare.db"), in_fleet=True)
    spare = door("spare")
    assert spare.gallery.standing.bar(7) == OUT_OF_TOUCH
    spare.people.rename(ada, "Ada again"), spare.people.set_enabled(bob, True)
    settle(spare, front)
    assert [(person.name, person.enabled) for person in spare.people.search()] == [("Bob", False)]
    assert spare.gallery.standing.bar(7) is None


def test_a_restore_in_the_middle_of_a_sync_skips_nothing(pair, tmp_path, monkeypatch):
    front, back, ada = pair
    copies.backup(back.gallery, tmp_path / "old")
    front.people.set_enabled(ada, False)
    settle(front, back)
    read = bucket.Bucket.read

    def restoring_first(*arguments):
        monkeypatch.setattr(bucket.Bucket, "read", read)
        copies.restore(tmp_path / "old", back.path, replace=True, in_fleet=True)
        return read(*arguments)

    monkeypatch.setattr(bucket.Bucket, "read", restoring_first)
    back.sync()
    assert not back.people.get(ada).enabled


def test_terminals_made_from_one_disk_image_do_not_disturb_each_other(pair, door):
    front, back, _ = pair
    front.gallery.close()
    shutil.copy(front.path, "clone.db")
    front, clone = door("front"), door("clone")
    front.enrol("Bob", 2), clone.enrol("Cy", 3)
    settle(front, clone, back)
    assert back.names() == ["Ada Lovelace", "Bob", "Cy"]


def test_one_name_or_card_given_at_two_doors_is_kept_and_flagged(pair):
    front, back, ada = pair
    first, second = front.enrol("Bob", 2), back.enrol("BOB", 3)
    front.set(ada, card="77"), back.set(second, card="77")
    settle(front, back)
    for each in front, back:
        assert each.gallery.flags.count() == 3
        flags = {(flag.shared, flag.other.key) for flag in each.gallery.flags.of(second)}
        assert flags == {("name", first), ("card", ada)}
        assert each.gallery.credentials.holder("77") is None
    with pytest.raises(InputError, match=f"2 people are named.*{front.people.get(first).id}"):
        front.people.named("bob")
    front.people.rename(front.people.named(front.people.get(second).id).key, "Robert")
    front.set(ada, card="")
    settle(front, back)
    assert back.gallery.flags.people() == []
    assert back.gallery.credentials.holder("77").name == "Robert"


def test_a_catch_up_that_is_cut_short_goes_on_and_does_not_count_as_a_sync(door):
    front, back = door("front"), door("back")
    with front.gallery.transaction():
        for number in range(bucket.PAGE + 30):
            front.people.add(f"Person {number}", CONSENT)
    front.sync()

    def interrupt(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        once.sync(back.gallery, back.site, tally=Tally(changed=interrupt))
    assert 0 < back.people.count() < front.people.count()
    assert back.gallery.standing.ago() == "never"
    assert back.sync().sent == 0
    assert back.contents() == front.contents()


def test_a_damaged_template_is_not_spread_and_holds_up_nobody_else(door):
    front, back = door("front"), door("back")
    ada, _ = front.enrol("Ada", 1), front.enrol("Bob", 2)
    run_sql(front.path, "UPDATE surfaces SET data = zeroblob(length(data)) WHERE rowid = 1")
    assert "checksum" in front.sync().held[ada]
    back.sync()
    assert (back.names(), front.waiting()) == (["Bob"], 1)


def test_a_record_too_large_for_the_server_holds_up_nobody_else(door, tmp_path):
    with Server(tmp_path / "small", "max_payload: 30000") as small:
        front = door("front", servers=(small.url,))
        ada = front.enrol("Ada", 1)
        front.enrol("Ada", 2), front.enrol("Bob", 3)
        tally = front.sync()
    assert tally.sent == 1
    assert "too large" in tally.held[ada]
