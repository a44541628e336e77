"""`faceterm backup`, `restore` and `encrypt`, and how any command opens the gallery."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from terminal.cli.options import ConfigOption, GalleryOption, JsonOption
from terminal.cli.output import plain, show
from terminal.gallery import copies
from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import write_key
from terminal.scan import InputError

commands = typer.Typer()

File = Annotated[Path, typer.Argument(metavar="FILE")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


def open_gallery(
    config: Path | None, gallery: Path | None, *, create: bool = False, read_only: bool = False
) -> Gallery:
    """The gallery that the settings and the --gallery option name."""
    from terminal.cli.settings import load_settings

    settings = load_settings(config, gallery=gallery)
    return Gallery.open(
        settings.gallery, create, settings.key_file, read_only=read_only, terminal=settings.name
    )


def confirm(yes: bool, deed: str) -> None:
    """Stop unless the operator agrees to something that cannot be undone."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError(f"nothing was changed: give --yes to {deed}")
    if not typer.confirm(plain(f"Really {deed}?"), err=True):
        raise InputError("nothing was changed")


def ask_for_pin() -> str:
    """Never an argument, which other users and the shell's history would see."""
    if not sys.stdin.isatty():
        return sys.stdin.readline(100).strip()
    return str(typer.prompt("New PIN", hide_input=True, confirmation_prompt=True, err=True)).strip()


@commands.command()
def backup(
    file: File,
    yes: YesOption = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a checked copy of the gallery. The kiosk may keep running."""
    with open_gallery(config, gallery) as opened:
        copies.backup(opened, file, replace=yes)
        count = opened.people.count()
    show(as_json, {"backup": str(file), "people": count}, f"Backed up {_people(count)} to {file}.")


@commands.command()
def restore(
    file: File,
    yes: YesOption = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a backup and make it the gallery. The kiosk may keep running."""
    from terminal.cli.settings import load_settings

    settings = load_settings(config, gallery=gallery)
    path, shut_out = settings.gallery, set[int]()
    if replace := path.exists():
        key = copies.vet_backup(file, settings.key_file)
        confirm(yes, f"replace {path} with {file}, undoing every change since that backup")
        shut_out = {person for person, _ in copies.revocations(path, key)}
    in_fleet = settings.fleet is not None
    aside = copies.restore(
        file, path, settings.key_file, replace=replace, terminal=settings.name, in_fleet=in_fleet
    )
    with open_gallery(config, gallery, read_only=True) as opened:
        count = opened.people.count()
        back = sorted(one.name for one in map(opened.people.get, shut_out) if one and one.enabled)
    line = f"Restored {_people(count)} to {path}."
    if back:
        line += f" Erased or disabled since the backup, and free to enter again: {', '.join(back)}."
    if in_fleet:
        line += " Nobody is admitted until the next sync."
    if aside:
        line += f" The unreadable file is now {aside}: delete it when it is no longer needed."
    fields = {"gallery": str(path), "people": count, "set_aside": aside and str(aside)}
    show(as_json, fields | {"readmitted": back}, line)


@commands.command()
def encrypt(
    key_file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[KEY_FILE]", help="Made if missing.  [default: key_file in the settings]"
        ),
    ] = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Encrypt the gallery with a key file. Stop the kiosk first."""
    from terminal.cli.settings import load_settings

    settings = load_settings(config, gallery=gallery)
    key_file = key_file or settings.key_file
    if key_file is None:
        raise InputError("name a key file, new or existing, as in `faceterm encrypt gallery.key`")
    if encrypted := settings.gallery.exists() or key_file.exists() or gallery is not None:
        copies.encrypt(settings.gallery, key_file, terminal=settings.name)
        line = f"Encrypted {settings.gallery}. Earlier backups are still plain."
    else:
        write_key(key_file)
        line = f"There is no {settings.gallery} yet, so only the key was made."
    fields = {"gallery": str(settings.gallery), "key_file": str(key_file), "encrypted": encrypted}
    show(as_json, fields, line)
    advice = [f"Keep a copy of {key_file} apart from the backups: nothing opens without it."]
    if settings.key_file is None or settings.key_file.resolve() != key_file.resolve():
        setting = f"key_file = {json.dumps(str(key_file.resolve()), ensure_ascii=False)}"
        advice.append(f"Put this line at the top of faceterm.toml: {setting}")
    print(*map(plain, advice), sep="\n", file=sys.stderr)


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"
