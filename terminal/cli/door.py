"""`faceterm door`: commission the outputs."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from terminal.cli.options import ConfigOption, JsonOption
from terminal.cli.output import show
from terminal.cli.storage import open_gallery
from terminal.scan import InputError

commands = typer.Typer()
door = typer.Typer(help="Test and set up the relay, OSDP and MQTT outputs.", no_args_is_help=True)
commands.add_typer(door, name="door")

FAILED, INTERRUPTED = 1, 130
DONE = {
    "relay": "pulsed",
    "osdp": "the panel fetched the card number",
    "mqtt": "the broker took an event of type 'test'",
}


class Kind(StrEnum):
    RELAY = "relay"
    OSDP = "osdp"
    MQTT = "mqtt"


@door.command("test")
def test_output(
    kind: Annotated[Kind, typer.Argument(metavar="relay|osdp|mqtt", case_sensitive=False)],
    card: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="For osdp: the card to present.")
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Drive one output once, with no camera. This can open the door."""
    from terminal.cli.service import on_signals, outputs_of
    from terminal.cli.settings import load_settings
    from terminal.doors.outputs import try_out
    from terminal.gallery.cards import read_card

    settings = load_settings(config)
    output = next((each for each in outputs_of(settings) if each.name == kind), None)
    if output is None:
        raise _unset(kind)
    if (kind is Kind.OSDP) != (card is not None):
        raise InputError("give --card NUMBER for osdp, and for no other output")
    card = None if card is None else read_card(card)
    if settings.gallery.exists():
        with open_gallery(config, None) as gallery:
            gallery.events.record("door-test", reason=kind)
    with on_signals(lambda: sys.exit(INTERRUPTED)):
        trouble = try_out(output, card)
    detail = trouble or DONE[kind]
    show(as_json, {"output": kind, "ok": not trouble, "detail": detail}, f"{kind}: {detail}")
    if trouble:
        raise typer.Exit(FAILED)


@door.command()
def release(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Switch the relay off, as after a kiosk was killed in mid-pulse."""
    from terminal.cli.settings import load_settings
    from terminal.doors.link import LinkError

    if settings := load_settings(config).relay:
        try:
            from terminal.doors.relay import Relay

            Relay(settings).close()
        except (LinkError, ImportError) as error:
            raise InputError(f"relay: {error}") from None
    line = "The relay is off." if settings else "There is no relay in the settings."
    show(as_json, {"released": bool(settings)}, line)


@door.command()
def pair(
    seconds: Annotated[float, typer.Option(min=0, max=3600, help="How long to wait.")] = 120,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Let an OSDP panel install its key. Anyone on the wire meanwhile can learn it."""
    from terminal.cli.settings import load_settings
    from terminal.doors.link import LinkError

    if (settings := load_settings(config).osdp) is None:
        raise _unset(Kind.OSDP)
    try:
        from terminal.doors import panel

        print("Waiting for the panel to install its key.", file=sys.stderr, flush=True)
        panel.pair(settings, seconds)
    except (LinkError, ImportError) as error:
        raise InputError(f"osdp: {error}") from None
    show(as_json, {"key_file": str(settings.key_file)}, f"The key is in {settings.key_file}.")


def _unset(kind: Kind) -> InputError:
    return InputError(f"the settings have no [{kind}] section; see docs/doors.md")
