"""`faceterm people access` and `people import`: the terms on which people may enter."""

import sys
from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from terminal.cli.options import ConfigOption, GalleryOption, JsonOption
from terminal.cli.output import plain, progress, show
from terminal.cli.storage import File, ask_for_pin, open_gallery
from terminal.gallery.credentials import Credentials, vetted_pin
from terminal.gallery.dossier import outline
from terminal.gallery.people import Person
from terminal.gallery.terms import read_terms
from terminal.gallery.times import DayOrder, read_date

commands = typer.Typer()

Add = Annotated[
    bool, typer.Option("--add", help="Add whoever is new, with no face, to enter by card and PIN.")
]


@commands.command()
def access(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    card: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="As the reader types it, or 'none'.")
    ] = None,
    pin: Annotated[
        bool | None,
        typer.Option("--pin/--no-pin", help="Ask for a PIN, or read it from a pipe; or remove it."),
    ] = None,
    hours: Annotated[
        str | None, typer.Option(help="As in 'Mon-Fri 08:00-18:00, Sat 9-13', or 'always'.")
    ] = None,
    first: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="The first day, or 'none'.")
    ] = None,
    last: Annotated[
        str | None, typer.Option("--until", metavar="DATE", help="The last day, or 'none'.")
    ] = None,
    add: Add = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set or show a person's card, PIN, weekly hours, and first and last day."""
    digits = None if pin is None else vetted_pin(ask_for_pin()) if pin else "none"
    day = partial(read_date, today=today_at_site(config))
    terms = read_terms(
        card=card, pin=digits, hours=hours, valid_from=first, valid_until=last, read_day=day
    )
    with open_gallery(config, gallery, create=add) as opened, opened.transaction():
        if add and not opened.people.find(name):
            opened.people.add(name)
        person = terms.apply(opened, opened.people.named(name).key)
        held = opened.credentials.of(person.key)
    fields = {"card": held.card, "pin": held.pin_hash is not None, "hours": held.hours}
    line = "; ".join(f"{label} {text}" for label, text in in_words(person, held).items())
    show(as_json, outline(person) | fields, f"{person.name}: {line}")
    if not (person.templates or (held.card and held.pin_hash)):
        _note(f"{person.name} cannot enter yet: enrol their face, or give both a card and a PIN.")


@commands.command("import")
def import_terms(
    file: File,
    add: Add = False,
    dates: Annotated[
        DayOrder | None, typer.Option(case_sensitive=False, help="How to read 01/02/2030.")
    ] = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set cards, PINs, hours and dates from a CSV file. Any fault in it changes nothing."""
    from terminal.gallery.terms_table import apply_entries, read_entries

    entries, others = read_entries(file, dates, today_at_site(config))
    with open_gallery(config, gallery, create=add) as opened:
        hashed = [entry.hashed() for entry in progress(entries, "Hashing PINs", len(entries))]
        added = apply_entries(opened, hashed, add)
    fields = {"people": len(entries), "added": added, "ignored_columns": others}
    show(as_json, fields, f"People in {file}: {len(entries):,}. New among them: {added:,}.")
    if others:
        _note(f"These columns were passed over: {', '.join(others)}.")
    if any(entry.terms.changes.get("pin_hash") for entry in hashed):
        _note(f"Delete {file}, since anyone can read the PINs in it.")


def today_at_site(config: Path | None) -> date:
    from terminal.cli.settings import load_settings

    return load_settings(config).access.today()


def in_words(person: Person, held: Credentials) -> dict[str, str]:
    ends = {"from": person.valid_from, "until": person.valid_until}
    return {
        "card": held.card or "none",
        "PIN": "set" if held.pin_hash else "none",
        "hours": held.hours or "always",
        "valid": " ".join(f"{word} {day}" for word, day in ends.items() if day) or "on any day",
    }


def _note(line: str) -> None:
    print(plain(line), file=sys.stderr)
