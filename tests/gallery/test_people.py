from datetime import date

import numpy as np
import pytest

from terminal.gallery.dossier import holdings
from terminal.gallery.gallery import Gallery
from terminal.gallery.templates import MOST_TEMPLATES
from terminal.scan import InputError
from tests.gallery.sample import CONSENT, MODEL, derived, enrol, names, run_sql, surface


def test_another_spelling_adds_a_template_to_the_same_person(gallery):
    first, second = enrol(gallery, "Zoë  Li", 1), enrol(gallery, "ZOE\u0308 li", 2)
    assert (second.id, second.name, second.templates) == (first.id, "Zoë Li", 2)
    assert (second.consent.how, second.consent.by) == (CONSENT.how, CONSENT.by)


def test_enrolling_the_same_surface_again_changes_nothing(gallery):
    ada = enrol(gallery, "Ada", 1)
    assert gallery.enrol("Ada", surface(1), CONSENT) == (ada, None)
    assert gallery.templates.holds(ada.key, surface(1))
    assert not gallery.templates.holds(ada.key, surface(2))
    assert [event.kind for event in gallery.events.read()] == ["add", "enroll"]


def test_a_sixth_template_is_refused_until_one_is_removed(gallery):
    for seed in range(MOST_TEMPLATES):
        ada = enrol(gallery, "Ada", seed)
    with pytest.raises(InputError, match="remove-template"):
        enrol(gallery, "Ada", 9)
    gallery.templates.remove(gallery.templates.of(ada.key)[0])
    assert not gallery.templates.holds(ada.key, surface(0))
    assert enrol(gallery, "Ada", 9).templates == MOST_TEMPLATES


def test_a_person_may_have_no_template(gallery):
    assert gallery.people.add("Ada", CONSENT).templates == 0
    assert names(gallery) == ["Ada"]
    assert gallery.check() == []


def test_renaming_keeps_the_id_and_renames_the_log(gallery):
    ada = enrol(gallery, "Ada", 1)
    assert gallery.people.rename(ada.key, "ADA").name == "ADA"
    assert gallery.people.rename(ada.key, "Grace").id == ada.id
    assert gallery.people.find("Ada") is None
    assert {event.person for event in gallery.events.read()} == {"Grace"}


def test_a_name_that_is_taken_is_refused(gallery):
    ada, _ = enrol(gallery, "Ada", 1), enrol(gallery, "Grace", 2)
    with pytest.raises(InputError, match="already enrolled"):
        gallery.people.rename(ada.key, "grace")
    with pytest.raises(InputError, match="already enrolled"):
        gallery.people.add("ADA", CONSENT)
    assert (names(gallery), gallery.people.count()) == (["Ada", "Grace"], 2)


def test_both_dates_of_validity_are_included(gallery):
    key = enrol(gallery, "Ada", 1).key
    ada = gallery.people.set_dates(key, date(2030, 1, 2), date(2030, 1, 3))
    barred = [ada.barred(date(2030, 1, day)) for day in (1, 2, 3, 4)]
    assert barred == ["not yet valid", None, None, "expired"]
    assert gallery.people.set_dates(key, None, None).barred(date(2030, 1, 4)) is None
    with pytest.raises(InputError, match="before the first"):
        gallery.people.set_dates(key, date(2030, 1, 2), date(2030, 1, 1))


def test_a_look_up_sees_what_another_program_has_just_done(gallery):
    key = np.int64(enrol(gallery, "Ada", 1).key)
    with Gallery.open("gallery.db", read_only=True) as kiosk:
        assert kiosk.people.get(key).barred(date.today()) is None
        gallery.people.set_enabled(key, False)
        assert kiosk.people.get(key).barred(date.today()) == "disabled"
        gallery.people.erase(key)
        assert kiosk.people.get(key) is None


def test_people_are_searched_and_paged_in_order_of_name():
    gallery = Gallery.in_memory()
    for name in ("dan", "Bea", "100%", "ANNA", "Jan", "Gone"):
        person = gallery.people.add(name, CONSENT)
    gallery.people.erase(person.key)
    assert names(gallery) == ["100%", "ANNA", "Bea", "dan", "Jan"]
    assert [each.name for each in gallery.people.search("An", limit=1, offset=1)] == ["dan"]
    assert [gallery.people.count(text) for text in ("", "an", "%", "_")] == [5, 3, 1, 0]


def test_a_new_model_replaces_what_the_old_one_derived(gallery):
    for seed in range(3):
        enrol(gallery, f"P{seed}", seed)
    assert gallery.changes(MODEL).lacking == []
    for model, size in (("model-2", 600), ("a-larger-model", 900)):
        made = {}
        for seed, template in enumerate(gallery.templates.fetch(gallery.changes(model).lacking)):
            made[template.id] = derived(seed, model, summary=size, detail=5 * size)
            gallery.templates.set_derived(template.id, made[template.id])
        assert len(made) == 3
        assert {each.id: each.derived for each in gallery.templates.fetch(made)} == made
    assert len(gallery.changes(MODEL).lacking) == 3


def test_a_table_added_to_the_schema_is_shown_and_erased_with_its_person(gallery):
    key = enrol(gallery, "Ada", 1).key
    run_sql(
        "gallery.db",
        "CREATE TABLE lockers (person REFERENCES people ON DELETE CASCADE, number, code_hash);"
        f"INSERT INTO lockers VALUES ({key}, 12, 'secret')",
    )
    assert holdings(gallery.store, key)["lockers"] == [{"number": 12, "code_hash": True}]
    gallery.people.erase(key)
    assert gallery.store.rows("SELECT * FROM lockers") == []


def test_state_outlasts_a_restart(gallery):
    gallery.state.set("lockout", {"failures": 4})
    gallery.state.set("lockout", {"failures": 5})
    with Gallery.open("gallery.db") as again:
        assert again.state.get("lockout") == {"failures": 5}
        again.state.delete("lockout")
    assert gallery.state.get("lockout", 0) == 0
