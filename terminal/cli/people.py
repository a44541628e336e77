"""`faceterm people`: look after those who are enrolled."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from terminal.cli import access
from terminal.cli.options import ConfigOption, GalleryOption, JsonOption
from terminal.cli.output import show
from terminal.cli.storage import YesOption, confirm, open_gallery
from terminal.gallery.dossier import holdings, outline
from terminal.gallery.people import Person
from terminal.gallery.times import clock_time
from terminal.scan import InputError

commands = typer.Typer()
people = typer.Typer(help="List, change and erase the people in the gallery.", no_args_is_help=True)
commands.add_typer(people, name="people")
people.add_typer(access.commands)

Name = Annotated[str, typer.Argument(metavar="NAME")]


@people.command("list")
def list_people(
    search: Annotated[str, typer.Argument(metavar="[TEXT]", help="Part of a name.")] = "",
    limit: Annotated[int | None, typer.Option(min=0, max=10**9, help="At most so many.")] = None,
    offset: Annotated[int, typer.Option(min=0, max=10**9, help="Skip so many first.")] = 0,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List people in order of name."""
    with open_gallery(config, gallery, read_only=True) as opened:
        found = opened.people.search(search, -1 if limit is None else limit, offset)
    today = access.today_at_site(config)
    for person in found:
        # The name comes last, where its width and direction disturb nothing.
        seen = clock_time(person.last_seen)[:10] if person.last_seen else "never"
        status = person.barred(today) or "enabled"
        line = f"{status:<13}  {_templates(person):<11}  seen {seen:<10}  {person.name}"
        show(as_json, outline(person) if as_json else {}, line)
    if not found:
        print("Nobody matches." if search or offset else "Nobody is enrolled.", file=sys.stderr)


@people.command("show")
def show_person(
    name: Name,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a person. With --json, all that is held on them, their face included."""
    with open_gallery(config, gallery, read_only=True) as opened, opened.store.snapshot():
        person = opened.people.named(name)
        held, credentials = holdings(opened.store, person.key), opened.credentials.of(person.key)
    if as_json:
        show(True, outline(person) | held, "")
        return
    consent = person.consent
    lines = {
        "name": person.name,
        "id": person.id,
        "status": person.barred(access.today_at_site(config)) or "enabled",
        **access.in_words(person, credentials),
        "enrolled": clock_time(person.enrolled),
        "last seen": clock_time(person.last_seen) if person.last_seen else "never",
        "consent": f"{clock_time(consent.time)}, {consent.how} ({consent.by})",
    }
    for table in ("credentials", "revisions", "pin_lockout"):
        held.pop(table, None)
    for number, template in enumerate(held.pop("templates"), start=1):
        lines[f"template {number}"] = str(template["enrolled"])[:19].replace("T", " ")
    lines |= {table: str(len(rows)) for table, rows in held.items()}
    for label, text in lines.items():
        show(False, {}, f"{label:<11} {text}")


@people.command()
def rename(
    name: Name,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")],
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Change a person's name, in the log too."""
    with open_gallery(config, gallery) as opened:
        old = opened.people.named(name)
        new = opened.people.rename(old.key, new_name)
    show(as_json, outline(new), f"{old.name} is now {new.name}.")


@people.command()
def disable(
    name: Name,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Refuse a person from the next decision on, but keep their face."""
    _set_enabled(name, False, gallery, config, as_json)


@people.command()
def enable(
    name: Name,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Let a disabled person in again."""
    _set_enabled(name, True, gallery, config, as_json)


@people.command()
def remove_template(
    name: Name,
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="As in `people show`.")],
    yes: YesOption = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Destroy one of a person's templates, to make room for a better one."""
    with open_gallery(config, gallery) as opened:
        person = opened.people.named(name)
        held = opened.templates.of(person.key)
        if not 1 <= number <= len(held):
            raise InputError(f"{person.name} has {_templates(person)}, and none is number {number}")
        confirm(yes, f"destroy template {number} of {person.name}")
        opened.templates.remove(held[number - 1])
        person = opened.people.present(person.key)
    show(as_json, outline(person), f"{person.name} has {_templates(person)} left.")


@people.command()
def erase(
    name: Name,
    yes: YesOption = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Destroy a person's name, face and history. Backups keep their own copies."""
    with open_gallery(config, gallery) as opened:
        person = opened.people.named(name)
        confirm(yes, f"erase {person.name} for good")
        opened.people.erase(person.key)
        if not opened.sweep():
            raise InputError(
                f"{person.name} is erased and cannot enter, but another program is reading old "
                f"pages of {opened.store.name}: close it, and the kiosk or the next change to "
                "the gallery will wipe them"
            )
    line = f"Erased {person.name}. Earlier backups still hold them."
    show(as_json, {"name": person.name, "erased": True}, line)


def _set_enabled(
    name: str, enabled: bool, gallery: Path | None, config: Path | None, as_json: bool
) -> None:
    with open_gallery(config, gallery) as opened:
        person = opened.people.set_enabled(opened.people.named(name).key, enabled)
    status = person.barred(access.today_at_site(config))
    line = f"enabled, but {status}" if enabled and status else status or "enabled"
    show(as_json, outline(person), f"{person.name} is {line}.")


def _templates(person: Person) -> str:
    return f"{person.templates} template{'' if person.templates == 1 else 's'}"
