"""Kills, a full disk and rival writers. Children are forked, which is quick, from a new process."""

import os
import random
import resource
import signal
import subprocess
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from terminal.gallery import copies
from terminal.gallery.gallery import Gallery
from terminal.scan import InputError
from tests.gallery.sample import CONSENT, MODEL, derived, enrol, names

KILLS = 200


def fork(work, *arguments):
    if child := os.fork():
        return child
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def assert_whole(gallery):
    assert gallery.check() == []
    for person in gallery.people.search():
        (template,) = gallery.templates.fetch(gallery.templates.of(person.key))
        assert template.derived == derived(int(person.name))


def churn(path, first, pipe):
    """Enrol and erase for ever, telling the pipe what is begun and what is confirmed."""
    with Gallery.open(path, create=True) as gallery:
        for number in count(first):
            enrol(gallery, str(number), number)
            os.write(pipe, f"enrolled {number}\n".encode())
            if gallery.people.count() > 3:
                leaver = gallery.people.search(limit=1)[0]
                os.write(pipe, f"erasing {leaver.name}\n".encode())
                gallery.people.erase(leaver.key)
                os.write(pipe, f"erased {leaver.name}\n".encode())


def kills():
    rng, confirmed = random.Random(1), 0
    Gallery.in_memory()  # so that no child spends its life on imports
    for kill in range(KILLS):
        if young := kill % 10 == 0:  # these are killed while they create the file
            path, said = Path(f"{kill}.db"), {}
        reader, writer = os.pipe()
        child = fork(churn, path, 1000 * (kill + 1), writer)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            lines = [] if young else [pipe.readline()]
            time.sleep(rng.uniform(0, 0.02))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            said |= {name: deed for deed, name in map(str.split, [*lines, *pipe])}
        # Half of the time the next child, and not this check, has to recover the file.
        if kill % 2 or young:
            with Gallery.open(path, create=young, read_only=kill % 4 == 1) as gallery:
                assert_whole(gallery)
                present = set(names(gallery))
            assert present >= {name for name, deed in said.items() if deed == "enrolled"}
            assert not present & {name for name, deed in said.items() if deed == "erased"}
            confirmed += len(said)
    assert confirmed > KILLS


def full_disks():
    """Writes fail past a size, which is moved so that they fail at every stage."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    for room in range(0, 500_000, 17_000):
        path, confirmed = Path(f"{room}.db"), []
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, most))
        refused = pytest.raises(InputError, match=rf"{room}\.db.*free space")
        with refused, Gallery.open(path, create=True) as gallery:
            confirmed.extend(enrol(gallery, f"{n:03}", n).name for n in count())
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
        with Gallery.open(path, create=True) as gallery:
            assert_whole(gallery)
            assert names(gallery) == confirmed
    assert confirmed
    with Gallery.open(path) as gallery:
        copies.backup(gallery, Path("backup.db"))
        earlier = Path("backup.db").read_bytes()
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, most))
        with pytest.raises(InputError, match=r"backup\.db.*free space"):
            copies.backup(gallery, Path("backup.db"), replace=True)
        with pytest.raises(InputError, match="free space"):
            enrol(gallery, "999", 999)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
        enrol(gallery, "999", 999)
    assert Path("backup.db").read_bytes() == earlier
    assert list(Path().glob("backup.db*")) == [Path("backup.db")]


def write(numbers):
    with Gallery.open("gallery.db", create=True) as gallery:
        for number in numbers:
            enrol(gallery, str(number), number)


def rivals():
    """Two writers, who also race to create the file and share ten people, beside a kiosk."""
    Gallery.in_memory()
    writers = [fork(write, range(30)), fork(write, range(49, 19, -1))]
    with Gallery.open("gallery.db", create=True) as kiosk:
        known, cursor, visits, deadline = {}, None, 0, time.monotonic() + 60
        while len(known) < 50 and time.monotonic() < deadline:
            changes = kiosk.changes(MODEL, cursor)
            cursor = changes.cursor
            known.update(zip(changes.people, changes.summaries, strict=True))
            kiosk.events.record("reject")
            if (visits := visits + 1) % 10 == 1:
                copies.backup(kiosk, Path(f"backup-{visits}.db"))
            time.sleep(0.01)
        assert [os.waitpid(writer, 0)[1] for writer in writers] == [0, 0]
        assert known == {p.key: derived(int(p.name)).summary for p in kiosk.people.search()}
        assert len(known) == kiosk.templates.count() == 50
        assert [event.kind for event in kiosk.events.read()].count("reject") == visits
    for backup in Path().glob("backup-*"):
        with Gallery.open(backup, read_only=True) as copy:
            assert_whole(copy)


@pytest.mark.parametrize("trial", [kills, full_disks, rivals])
def test_each_person_is_whole_or_absent_and_nothing_confirmed_is_lost(trial):
    root = str(Path(__file__).parents[2])
    code = f"from tests.gallery.test_durability import *; {trial.__name__}()"
    environment = os.environ | {"PYTHONPATH": root, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_every_commit_waits_for_the_disk(any_key):
    """A power cut cannot be staged here. This is the setting under which SQLite survives one."""
    with Gallery.open("gallery.db", create=True, key_file=any_key) as gallery:
        assert gallery.store.value("PRAGMA synchronous") == 2
        assert gallery.store.value("PRAGMA journal_mode") == "wal"


def test_an_error_undoes_its_own_transaction_and_no_more(gallery):
    with gallery.transaction():
        enrol(gallery, "Ada", 1)
        with pytest.raises(KeyError), gallery.transaction():
            enrol(gallery, "Bea", 2)
            raise KeyError
    with pytest.raises(KeyboardInterrupt), gallery.transaction():
        enrol(gallery, "Cy", 3)
        raise KeyboardInterrupt
    assert names(gallery) == ["Ada"]


def test_a_check_and_the_change_that_follows_it_are_one_step_for_threads_and_programs(gallery):
    def add_next(handle):
        with handle.transaction():
            number = handle.people.count()
            time.sleep(0.001)
            handle.people.add(str(number), CONSENT)

    with Gallery.open("gallery.db") as other, ThreadPoolExecutor(4) as pool:
        list(pool.map(add_next, [gallery, other] * 15))
    assert gallery.people.count() == 30
