from pathlib import Path

from terminal.gallery import copies
from terminal.gallery.gallery import Gallery
from tests.gallery.sample import CONSENT, MODEL, derived, enrol, surface


def test_the_first_look_gives_every_summary(gallery):
    people = [enrol(gallery, f"P{seed}", seed) for seed in range(3)]
    _, bare = gallery.enrol("Bare", surface(7), CONSENT)
    first = gallery.changes(MODEL)
    assert first.reset
    assert dict(zip(first.people, first.summaries, strict=True)) == {
        person.key: derived(seed).summary for seed, person in enumerate(people)
    }
    assert first.lacking == [bare]
    assert not gallery.changes(MODEL, first.cursor)


def test_a_later_look_gives_only_what_another_program_changed(gallery):
    ada, _ = enrol(gallery, "Ada", 1), enrol(gallery, "Bea", 2)
    (old,) = gallery.templates.of(ada.key)
    cursor = gallery.changes(MODEL).cursor
    with Gallery.open("gallery.db") as other:
        other.people.erase(ada.key)
        cy, new = other.enrol("Cy", surface(3), CONSENT, derived(3))
        _, foreign = other.enrol("Di", surface(4), CONSENT, derived(4, "another"))
    changes = gallery.changes(MODEL, cursor)
    assert not changes.reset
    assert set(changes.removed) == {old, new, foreign}
    assert (changes.templates, changes.people, changes.lacking) == ([new], [cy.key], [foreign])
    assert [template.id for template in gallery.templates.fetch([old, new])] == [new]


def test_a_restore_resets_the_feed_even_when_as_many_changes_follow_it(gallery):
    ada = enrol(gallery, "Ada", 1)
    copies.backup(gallery, Path("backup.db"))
    bea = enrol(gallery, "Bea", 2)
    cursor = gallery.changes(MODEL).cursor
    copies.restore(Path("backup.db"), Path("gallery.db"), replace=True)
    cy = enrol(gallery, "Cy", 3)
    changes = gallery.changes(MODEL, cursor)
    assert changes.cursor[0] == cursor[0]
    assert changes.reset
    assert set(changes.people) == {ada.key, cy.key}
    assert gallery.people.get(bea.key) is None


def test_a_kiosk_left_behind_by_the_feed_starts_afresh():
    gallery = Gallery.in_memory()
    cursor = gallery.changes(MODEL).cursor
    ada = enrol(gallery, "Ada", 1)
    with gallery.transaction() as db:
        db.conn.executemany("INSERT INTO changes (template) VALUES (?)", [[1]] * 10_050)
    changes = gallery.changes(MODEL, cursor)
    assert (changes.reset, changes.people) == (True, [ada.key])
    assert gallery.store.value("SELECT count(*) FROM changes") == 10_000
