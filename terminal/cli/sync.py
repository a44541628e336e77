"""`faceterm sync`, and the commands for people whom a fleet has flagged."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from terminal.cli.options import ConfigOption, GalleryOption, JsonOption
from terminal.cli.output import BAD_INPUT, QUIET, complain, plain, show
from terminal.cli.people import Name, people
from terminal.cli.storage import YesOption, confirm, open_gallery
from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import write_key
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.cli.settings import Settings
    from terminal.fleet.exchange import Tally
    from terminal.fleet.site import Site
    from terminal.kiosk.runner import Runner

commands = typer.Typer()


@commands.command()
def sync(
    new_key: Annotated[
        Path | None,
        typer.Option("--new-key", metavar="FILE", help="Only write a key for a new site."),
    ] = None,
    rotate_key: Annotated[
        bool,
        typer.Option("--rotate-key", help="Replace the site's key, and rebuild the bucket."),
    ] = False,
    rebuild: Annotated[
        bool,
        typer.Option("--rebuild", help="Rebuild a bucket that is under another key with this one."),
    ] = False,
    yes: YesOption = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Exchange changes with the site's other terminals, once. A kiosk does it all the time."""
    from terminal.cli.settings import load_settings

    if bool(new_key) + rotate_key + rebuild > 1:
        raise InputError("give only one of --new-key, --rotate-key and --rebuild")
    if new_key:
        write_key(new_key)
        line = f"Wrote {new_key}. Copy it to each terminal of the site, and to no server."
        show(as_json, {"key_file": str(new_key)}, line)
        return
    settings = load_settings(config, gallery=gallery)
    if (site := settings.fleet) is None:
        raise InputError("the settings have no [fleet] section; see docs/fleet.md")
    with fleet_extra():
        from terminal.fleet import once
        from terminal.fleet.sealing import SiteKey

    SiteKey.read(site.key_file)
    if rotate_key or rebuild:
        deed = f"replace {site.key_file}" if rotate_key else f"give the site to {site.key_file}"
        confirm(yes, f"{deed}, and shut out each terminal until it has that key")
    with open_gallery(config, gallery, create=not (rotate_key or rebuild)) as opened:
        tally = _tally()
        if rotate_key:
            once.sync(opened, site, settings.model, tally)
            _rotate(opened, site)
        elif rebuild:
            once.take_over(site)
            opened.events.record("rebuild")
        _report(opened, once.sync(opened, site, settings.model, tally), as_json)


@people.command()
def flagged(
    gallery: GalleryOption = None, config: ConfigOption = None, as_json: JsonOption = False
) -> None:
    """List people whom two terminals gave the same name, card or face."""
    with open_gallery(config, gallery, read_only=True) as opened, opened.store.snapshot():
        found = [(one, flag) for one in opened.flags.people() for flag in opened.flags.of(one.key)]
    for person, flag in found:
        other = {"shared": flag.shared, "other_name": flag.other.name, "other_id": flag.other.id}
        line = f"{person.name} ({person.id}) {flag}"
        show(as_json, {"name": person.name, "id": person.id, **other}, line)
    if not found:
        print("Nobody is flagged.", file=sys.stderr)


@people.command()
def unflag(
    name: Name,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Accept that someone flagged for their face is a look-alike, and not enrolled twice."""
    with open_gallery(config, gallery) as opened:
        person = opened.people.named(name)
        opened.flags.dismiss(person.key)
        left = opened.flags.of(person.key)
    line = f"still {left[0]}: change one, or erase one" if left else "is not flagged"
    show(as_json, {"name": person.name, "flagged": bool(left)}, f"{person.name} {line}.")


@contextmanager
def in_fleet(runner: "Runner", settings: "Settings") -> Iterator[None]:
    """Keeps a kiosk in sync, if its settings name a fleet."""
    if settings.fleet is None:
        yield
        return
    with fleet_extra():
        from terminal.fleet.service import syncing
    with syncing(runner, settings.fleet, settings.model):
        yield


@contextmanager
def fleet_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(f"a fleet needs {error.name}: install face-terminal[fleet]") from error


def _rotate(gallery: Gallery, site: "Site") -> None:
    from terminal.fleet import once

    once.replace_key(site)
    advice = f"{site.key_file} holds a new key. Copy it to each terminal that you still trust."
    print(plain(advice), file=sys.stderr, flush=True)
    try:
        gallery.events.record("rotate-key")
        once.take_over(site)
    except InputError as error:
        raise InputError(f"{error}; finish with `faceterm sync --rebuild`") from error


def _tally() -> "Tally":
    from terminal.fleet.exchange import Tally

    told = monotonic()

    def tell(tally: Tally) -> None:
        nonlocal told
        if monotonic() > told + QUIET:
            told = monotonic()
            print(f"Sent {tally.sent:,}, received {tally.received:,}", file=sys.stderr, flush=True)

    return Tally(changed=tell)


def _report(gallery: Gallery, tally: "Tally", as_json: bool) -> None:
    counts = {"sent": tally.sent, "received": tally.received, "people": gallery.people.count()}
    troubles = {"flagged": gallery.flags.count(), "refused": tally.refused}
    line = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    show(as_json, counts | troubles, f"{'Synced' if tally.held else 'In sync'}: {line}.")
    if troubles["flagged"]:
        complain("some people share a name, card or face: see `faceterm people flagged`")
    if tally.refused:
        complain(f"records in the bucket that the site's key did not seal: {tally.refused}")
    for key, why in tally.held.items():
        person = gallery.people.get(key)
        complain(f"{person.name if person else 'an erasure'} was not sent: {why}")
    if tally.held:
        raise typer.Exit(BAD_INPUT)
