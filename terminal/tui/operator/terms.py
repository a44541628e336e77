"""The forms for someone's card, PIN, hours and dates."""

from collections.abc import Callable
from functools import partial
from typing import Any

from terminal.gallery.cards import read_card
from terminal.gallery.credentials import LONGEST_PIN, SHORTEST_PIN, Credentials, vetted_pin
from terminal.gallery.people import Person
from terminal.gallery.terms import read_terms
from terminal.gallery.times import read_date
from terminal.kiosk.runner import Runner
from terminal.scan import InputError
from terminal.tui.controls.form import Form
from terminal.tui.controls.text import Field

HOURS = "Such as: Mon-Fri 08:00-18:00, Sat 9am-1pm. Leave it empty for any time."
DATES = "Both days count. Leave one empty for no limit."
FACELESS = "No face is stored. They enter with the card and then the PIN."


def card_form(runner: Runner, person: Person, held: Credentials) -> Form:
    save = partial(_save, runner, person)
    return Form(
        runner,
        f"{person.name}: card",
        "",
        "Save",
        lambda card: save(card=read_card(card)),
        fields=[_card_field()],
        remove=partial(save, card="") if held.card else None,
    )


def pin_form(runner: Runner, person: Person, held: Credentials) -> Form:
    save = partial(_save, runner, person)
    return Form(
        runner,
        f"{person.name}: PIN",
        "",
        "Save",
        lambda pin, again: save(pin=_confirmed(pin, again)),
        fields=_pin_fields(),
        remove=partial(save, pin="") if held.pin_hash else None,
    )


def hours_form(runner: Runner, person: Person, held: Credentials) -> Form:
    def save(hours: str) -> None:
        _save(runner, person, hours=hours)

    field = Field("Hours", held.hours or "", "any time")
    return Form(runner, f"{person.name}: hours", HOURS, "Save", save, fields=[field])


def dates_form(runner: Runner, person: Person, _: Credentials) -> Form:
    def save(first: str, last: str) -> None:
        day = partial(read_date, today=runner.kiosk.access.policy.today())
        _save(runner, person, valid_from=first, valid_until=last, read_day=day)

    days = {"First day": person.valid_from, "Last day": person.valid_until}
    fields = [Field(label, str(day or ""), "year-month-day") for label, day in days.items()]
    return Form(runner, f"{person.name}: dates", DATES, "Save", save, fields=fields)


def card_and_pin_form(runner: Runner, name: str, then: Callable[[], object]) -> Form:
    """For a newcomer who declines to enrol a face."""
    gallery = runner.gallery

    def add(card: str, pin: str, again: str) -> None:
        terms = read_terms(card=read_card(card), pin=_confirmed(pin, again))
        with gallery.transaction():
            terms.apply(gallery, gallery.people.add(name).key)

    fields = [_card_field(), *_pin_fields()]
    return Form(runner, f"{name}: card and PIN", FACELESS, "Enrol", add, fields=fields, then=then)


def _card_field() -> Field:
    return Field("Card", hint="hold it to the reader, or type its number")


def _pin_fields() -> list[Field]:
    hint = f"{SHORTEST_PIN} to {LONGEST_PIN} digits"
    return [Field("PIN", hint=hint, secret=True), Field("PIN again", secret=True)]


def _confirmed(pin: str, again: str) -> str:
    if vetted_pin(pin) != again:
        raise InputError("the two PINs differ: type both again")
    return pin


def _save(runner: Runner, person: Person, **texts: Any) -> None:
    read_terms(**texts).apply(runner.gallery, person.key)
