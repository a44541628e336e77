"""The merge rule, alone and between galleries that hear each other in any order."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import date
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from terminal.fleet.parcel import pack, unpack
from terminal.fleet.record import ERASED, UNKNOWN, Part, Record, merge
from terminal.fleet.replica import Replica
from terminal.gallery.gallery import Gallery
from terminal.scan import InputError
from tests.gallery.sample import CONSENT, surface

parts = st.builds(Part, st.integers(1, 3), st.sampled_from([None, "a", "b"]))
part_names = st.sampled_from(["name", "card", "hours", "valid_until"])
records = st.just(ERASED) | st.builds(Record, st.dictionaries(part_names, parts, min_size=2))
face = cache(lambda seed: surface(seed, radius=10))


@given(records, records, records)
@settings(max_examples=200)
def test_neither_order_nor_repetition_changes_a_merge(a, b, c):
    assert merge(a, b) == merge(b, a)
    assert merge(merge(a, b), c) == merge(a, merge(b, c))
    assert merge(a, a) == merge(a, UNKNOWN) == a
    assert merge(a, ERASED) == ERASED


def test_a_higher_revision_wins_and_then_the_stricter_value():
    def winner(name, one, other):
        return merge(Record({name: Part(*one)}), Record({name: Part(*other)}))[name].value

    assert winner("name", (3, "Ann"), (2, "Zoe")) == "Ann"
    assert winner("card", (2, "12"), (2, None)) is None
    assert winner("pin_hash", (2, "x"), (2, None)) is None
    assert winner("hours", (2, "Mon"), (2, None)) == "Mon"
    assert winner("valid_until", (1, "2030-01-01"), (1, "2031-01-01")) == "2030-01-01"
    assert winner("valid_from", (1, "2030-01-01"), (1, "2031-01-01")) == "2031-01-01"


def give(gallery, key, **credentials):
    gallery.credentials.set(key, replace(gallery.credentials.of(key), **credentials))


EDITS = {
    "rename": lambda g, key, n: g.people.rename(key, f"name {n}"),
    "disable": lambda g, key, n: g.people.set_enabled(key, False),
    "enable": lambda g, key, n: g.people.set_enabled(key, True),
    "dates": lambda g, key, n: g.people.set_dates(key, None, date(2030, 1, n) if n else None),
    "card": lambda g, key, n: give(g, key, card=str(n) if n else None),
    "hours": lambda g, key, n: give(g, key, hours=str(n) if n else None),
    "add face": lambda g, key, n: g.templates.add(key, face(n)),
    "drop face": lambda g, key, n: [g.templates.remove(t) for t in g.templates.of(key)[n:]],
    "consent": lambda g, key, n: g.people.set_consent(key, replace(CONSENT, how=str(n))),
    "visit": lambda g, key, n: g.events.record("accept", key),
    "erase": lambda g, key, n: n or g.people.erase(key),
}
small = st.integers(0, 2)
steps = st.tuples(st.sampled_from([*EDITS, *["hear"] * 5]), small, st.integers(0, 1), small)


def seen_by_users(gallery):
    return {
        person.key: (
            replace(person, last_seen=None),
            gallery.credentials.of(person.key),
            set(gallery.templates.of(person.key)),
            gallery.flags.of(person.key) != [],
        )
        for person in gallery.people.search()
    }


@given(st.lists(steps, min_size=15, max_size=40), st.randoms(use_true_random=False))
@settings(max_examples=25)
def test_galleries_agree_once_they_have_heard_everything_in_any_order(history, random):
    with ExitStack() as stack:
        galleries = [stack.enter_context(Gallery.in_memory()) for _ in range(3)]
        keys = [galleries[0].enrol(f"name {n}", face(n), CONSENT)[0].key for n in range(2)]
        told = [(key, pack(Replica(galleries[0]).parcel(key))) for key in keys]
        erased = set()

        def hear(gallery, news):
            for key, sent in random.sample(news, len(news)):
                Replica(gallery).take(key, unpack(sent))

        for gallery in galleries:
            hear(gallery, told)
        for edit, where, who, number in history:
            gallery, key = galleries[where], keys[who]
            if edit == "hear":
                hear(gallery, told[number::2])
                continue
            with suppress(InputError):  # a name or card in use, or someone erased
                EDITS[edit](gallery, key, number)
            told.append((key, pack(Replica(gallery).parcel(key))))
            erased |= set() if gallery.people.get(key) else {key}
        for gallery in galleries:
            hear(gallery, told)
        first, *others = map(seen_by_users, galleries)
        assert others == [first, first]
        assert first.keys() == set(keys) - erased
        flagged = sum(flag for *_, flag in first.values())
        assert [(g.check(), g.flags.count()) for g in galleries] == [([], flagged)] * 3
