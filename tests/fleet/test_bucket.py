"""A server that loses, alters or replays what it holds, and changing the key."""

import shutil

import pytest

from terminal.fleet import once
from terminal.fleet.bucket import WrongKeyError
from terminal.fleet.sealing import SiteKey
from terminal.gallery.keys import write_key
from terminal.scan import InputError
from tests.fleet.doors import settle
from tests.fleet.servers import Server, until
from tests.gallery.sample import derived

pytestmark = pytest.mark.usefixtures("made_up_faces")


def on_entry(server, door, key, method, *arguments):
    async def work(js):
        return await getattr(await js.key_value(door.bucket), method)(door.entry(key), *arguments)

    return server.administer(work)


@pytest.fixture
def pair(door):
    front, back = door("front"), door("back")
    ada, bob = front.enrol("Ada Lovelace", 1), front.enrol("Bob", 2)
    front.sync(), back.sync()
    return front, back, ada, bob


def test_the_server_holds_no_name_id_card_or_face(pair, server):
    front, _, ada, _ = pair
    front.set(ada, card="123456789"), front.sync()
    stored = server.stored()
    assert on_entry(server, front, ada, "get").value in stored
    (template,) = front.gallery.templates.of(ada)
    words = ["Lovelace", "123456789", front.people.get(ada).id, str(ada), f"{ada:x}"]
    secrets = [derived(1).summary[:16], front.gallery.templates.packed(template).surface[99:115]]
    assert not [each for each in [*map(str.encode, words), *secrets] if each in stored]


@pytest.mark.parametrize("fault", ["altered", "swapped", "other key", "old", "delete", "purge"])
def test_a_wrong_record_changes_nobody_and_is_mended(pair, door, server, fault):
    front, back, ada, bob = pair
    old = on_entry(server, front, ada, "get").value
    front.people.set_enabled(ada, False)
    settle(front, back)
    before, name = back.contents(), front.entry(ada)
    wrong = {
        "altered": old[:-1] + bytes([old[-1] ^ 1]),
        "swapped": on_entry(server, front, bob, "get").value,
        "other key": SiteKey(bytes(32)).seal(
            name, SiteKey.read(front.site.key_file).unseal(name, old)
        ),
        "old": old,
    }
    on_entry(server, front, ada, *(["put", wrong[fault]] if fault in wrong else [fault]))
    tally = back.sync()
    assert (tally.received, tally.sent, tally.refused) == (0, 1, fault != "old")
    new = door("new")
    new.sync()
    assert new.contents() == back.contents() == before


def test_a_record_from_a_newer_version_stops_the_sync_and_is_left_alone(pair, server):
    front, _, ada, _ = pair
    newer = SiteKey.read(front.site.key_file).seal(front.entry(ada), b"\x02")
    on_entry(server, front, ada, "put", newer)
    with pytest.raises(InputError, match="upgrade"):
        front.sync()
    assert on_entry(server, front, ada, "get").value == newer


@pytest.mark.parametrize("loss", ["purge_stream", "delete_stream"])
def test_an_emptied_bucket_erases_nobody_and_brings_nobody_back(pair, door, server, loss):
    front, back, ada, _ = pair
    front.people.erase(ada), front.sync()
    server.administer(lambda js: getattr(js, loss)(f"KV_{front.bucket}"))
    back.sync()
    assert back.names() == ["Ada Lovelace", "Bob"]  # it has not heard yet
    settle(front, back, new := door("new"))
    assert new.names() == ["Bob"]


def test_a_server_put_back_to_an_old_disk_is_brought_up_to_date(door, tmp_path):
    with Server(tmp_path / "own") as own:
        front, back, new = (door(name, servers=(own.url,)) for name in ("front", "back", "new"))
        ada = front.enrol("Ada", 1)
        front.sync()
        shutil.copytree(own.store, "old")
        front.people.erase(ada), front.enrol("Bob", 2), front.sync()
        own.kill(), shutil.rmtree(own.store), shutil.copytree("old", own.store), own.start()
        back.enrol("Cy", 3)
        for _ in range(4):  # which takes the revisions past those that the first has read
            back.sync()
        settle(front, back, new)
    assert new.names() == ["Bob", "Cy"]


def test_a_terminal_with_another_key_is_told_so_and_sends_nothing(pair, door, tmp_path):
    write_key(tmp_path / "other.key")
    other = door("other", key_file=tmp_path / "other.key")
    other.enrol("Eve", 9)
    with pytest.raises(WrongKeyError, match=r"other\.key is not the site's key"):
        other.sync()
    assert (other.names(), other.gallery.standing.ago()) == (["Eve"], "never")
    assert pair[0].sync().received == 0


def test_a_new_key_clears_the_servers_disk_and_shuts_the_old_one_out(pair, server, tmp_path):
    front, back, ada, _ = pair
    stolen = shutil.copy(front.site.key_file, tmp_path / "stolen.key")
    record, old_bucket = on_entry(server, front, ada, "get").value, front.bucket
    front.people.erase(ada), front.sync()
    back.enrol("Cy", 3)
    once.replace_key(front.site), once.take_over(front.site), front.sync()
    with pytest.raises(WrongKeyError):
        back.sync(key_file=stolen)
    until(lambda: not list(server.store.rglob(f"KV_{old_bucket}")))
    assert record[-64:] not in server.stored()
    settle(back, front)
    assert front.names() == ["Bob", "Cy"]
