"""`faceterm log`: decisions and operators' actions."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from terminal.cli.options import ConfigOption, GalleryOption, JsonOption
from terminal.cli.output import show
from terminal.cli.storage import YesOption, confirm, open_gallery
from terminal.gallery.events import Event, Filter
from terminal.gallery.export import event_fields, write_csv
from terminal.gallery.files import draft_of, publish
from terminal.gallery.times import clock_time, read_moment
from terminal.scan import InputError

commands = typer.Typer()

BEFORE_FOLLOWING = 10  # past events to show, as `tail -f` does
WHEN = "A date, a time, both, 'yesterday', or an age such as 30m, 2h or 7d."


@commands.command()
def log(
    person: Annotated[str | None, typer.Option(metavar="NAME", help="Only this person's.")] = None,
    outcome: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Only this kind, such as accept, reject or enroll."),
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="WHEN", help=WHEN)] = None,
    until: Annotated[str | None, typer.Option(metavar="WHEN", help="Included, likewise.")] = None,
    last: Annotated[
        int | None, typer.Option("--last", "-n", min=0, max=10**9, help="Only the newest so many.")
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Wait for new events.")] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a spreadsheet; - is stdout.")
    ] = None,
    yes: YesOption = False,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show decisions and operators' actions, oldest first."""
    to_stdout = csv == Path("-")
    if csv and (as_json or (follow and not to_stdout)):
        raise InputError("--csv cannot go with --json, and goes with --follow only as `--csv -`")
    with open_gallery(config, gallery, read_only=True) as opened:
        wanted = Filter(
            person=None if person is None else opened.people.named(person).key,
            kinds=[
                kind for text in outcome or [] for kind in text.lower().replace(",", " ").split()
            ],
            since=None if since is None else read_moment(since),
            until=None if until is None else read_moment(until, end=True),
        )
        if last is None and follow and since is None:
            last = BEFORE_FOLLOWING
        after = 0 if last is None else opened.events.before_last(last, wanted)
        events = (opened.events.follow if follow else opened.events.read)(wanted, after)
        if to_stdout:
            write_csv(events, sys.stdout)
        elif csv:
            _export(events, csv, yes)
        else:
            _print(events, as_json)


def _print(events: Iterable[Event], as_json: bool) -> None:
    event = None
    for event in events:
        score = "" if event.score is None else f"score {event.score:.1f}"
        rest = "  ".join(filter(None, [event.person, score, event.reason]))
        line = f"{clock_time(event.time)}  {event.terminal}  {event.kind:<8}  {rest}"
        show(as_json, event_fields(event), line.rstrip())
    if event is None:
        print("No events match.", file=sys.stderr)


def _export(events: Iterable[Event], path: Path, yes: bool) -> None:
    if path.is_file():
        if path.suffix.lower() != ".csv":
            raise InputError(f"{path} exists and is not a .csv file: name another")
        confirm(yes, f"replace {path}")
    with draft_of(path) as draft:
        # Excel takes a file for UTF-8 only if it begins with a byte order mark.
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            count = write_csv(events, file)
        publish(draft, path)
    show(False, {}, f"Wrote {count:,} event{'' if count == 1 else 's'} to {path}.")
