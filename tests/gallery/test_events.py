import csv
import io
from datetime import UTC, datetime
from pathlib import Path

import pytest

from terminal.gallery import copies, events
from terminal.gallery.events import Filter
from terminal.gallery.export import write_csv
from tests.gallery.sample import CONSENT, enrol


def day(number):
    return datetime(2020, 1, number, tzinfo=UTC)


def test_events_are_filtered_by_person_kind_and_time(gallery, monkeypatch):
    monkeypatch.setattr(events, "PAGE", 2)
    ada = enrol(gallery, "Ada", 1).key
    for number, (kind, person) in enumerate([("accept", ada), ("reject", None)] * 3, start=1):
        gallery.events.record(kind, person, time=day(number))

    def days(**wanted):
        return [event.time.day for event in gallery.events.read(Filter(**wanted))]

    assert days(kinds=["reject"]) == [2, 4, 6]
    assert days(since=day(2), until=day(4)) == [2, 3, 4]
    assert days(person=ada, until=day(3)) == [1, 3]
    assert [event.time.day for event in gallery.events.latest(2)] == [6, 5]
    assert gallery.people.get(ada).last_seen == day(5)


def test_a_strangers_score_is_not_kept(gallery):
    gallery.events.record("reject", None, "no match", 2.5)
    gallery.events.record("accept", enrol(gallery, "Ada", 1).key, "match", 7.5)
    stranger, *_, member = gallery.events.read()
    assert (stranger.person, stranger.score, stranger.reason) == (None, None, "no match")
    assert (member.person, member.score, member.terminal) == ("Ada", 7.5, "front")


def test_an_erased_persons_events_are_about_nobody(gallery):
    ada = enrol(gallery, "Ada", 1).key
    gallery.events.record("accept", ada, "hello Ada", 7.5)
    gallery.people.erase(ada)
    gallery.events.record("accept", ada, score=8.0)
    logged = list(gallery.events.read())
    assert [event.kind for event in logged] == ["add", "enroll", "accept", "erase", "accept"]
    assert {(event.person, event.reason, event.score) for event in logged} == {(None, "", None)}


def test_following_gives_each_event_once_and_outlasts_a_restore(gallery, monkeypatch):
    copies.backup(gallery, Path("backup.db"))
    meanwhile = [
        lambda: gallery.events.record("second"),
        lambda: copies.restore(Path("backup.db"), Path("gallery.db"), replace=True),
        lambda: gallery.events.record("third"),
    ]
    monkeypatch.setattr(events, "sleep", lambda _: meanwhile.pop(0)())
    followed = gallery.events.follow(Filter(), after=0)
    assert [next(followed).kind for _ in range(3)] == ["backup", "second", "third"]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a;=1+1", "a;'=1+1"),
        ('Li, "Anne-Marie"', 'Li, "Anne-Marie"'),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(gallery, name, cell):
    gallery.events.record("accept", gallery.people.add(name, CONSENT).key, score=-1.5)
    text = io.StringIO()
    write_csv(gallery.events.latest(1), text)
    (row,) = csv.DictReader(io.StringIO(text.getvalue()))
    assert (row["person"], row["score"]) == (cell, "-1.5")
