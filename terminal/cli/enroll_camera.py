"""`faceterm enroll NAME` with no scan: the kiosk's own enrolment, guided on stderr."""

import sys
from contextlib import closing

import typer

from terminal.capture.source import open_source, unbroken
from terminal.cli.output import plain
from terminal.cli.recognise import open_recogniser
from terminal.cli.settings import Settings
from terminal.gallery import names
from terminal.gallery.people import Consent, Person
from terminal.gallery.recogniser import RefusedError
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.rehearsal import warm_up
from terminal.kiosk.upkeep import notice
from terminal.scan import InputError


def enrol_from_camera(
    name: str, settings: Settings, *, force: bool, yes: bool
) -> tuple[Person, bool]:
    """The person, and whether the template is new. Raises RefusedError with the reason."""
    name = names.tidy(name)
    with closing(unbroken(open_source(settings.source))) as frames:
        # A missing camera is reported before anyone is asked anything or any file is made.
        next(frames, None)
        consent = _consent(name, settings, yes)
        with open_recogniser(settings, create=True) as recogniser:
            warm_up(recogniser)
            kiosk, said = Kiosk(recogniser, rehearsal=True), None
            enrolment = kiosk.start_enrolment(name, consent, force=force)
            for frame in frames:
                kiosk.see(frame)
                if enrolment.over:
                    break
                if (guidance := kiosk.view().guidance) != said:
                    said = guidance
                    print(f"{enrolment.view().progress:4.0%}  {guidance}", file=sys.stderr)
            kiosk.end()
    if enrolment.enrolled is None:
        raise RefusedError(enrolment.reason)
    return enrolment.enrolled


def _consent(name: str, settings: Settings, yes: bool) -> Consent:
    if yes:
        return Consent("vouched for by the operator", "operator")
    if not sys.stdin.isatty():
        raise InputError(f"nobody can be asked for consent here; give --yes if {name!r} has agreed")
    print(notice(settings.retention.events_days, settings.retention.unseen_days), file=sys.stderr)
    if not typer.confirm(plain(f"{name}, do you agree?"), err=True):
        raise RefusedError("consent was not given")
    return Consent("agreed at the command line", "the person")
