"""Short simulated clips, rendered once, and a kiosk to show them to."""

from dataclasses import replace
from functools import cache

from terminal.capture.simulation import acts
from terminal.capture.simulation.camera import SimulatedCamera
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.registration import register
from terminal.gallery.people import Consent
from terminal.gallery.recogniser import Recogniser
from terminal.kiosk.machine import Kiosk
from terminal.scan import FRAME_RATE, Scan

SENSOR = replace(SENSORS["d435"], width=400, height=300)  # the middle of its view
CONSENT = Consent("simulated", "nobody")
FIRST, SECOND, STRANGER, NEWCOMER = 0, 1, 2, 3
MEMBERS = {"first": FIRST, "second": SECOND}


def film(act, walks=False):
    return list(SimulatedCamera([replace(act, walks=walks)], sensor=SENSOR, seed=100).frames())


def lasting(frames, count):
    """The frames forwards and backwards, so that the head never jumps."""
    bounce = frames + frames[-2:0:-1]
    return [bounce[i % len(bounce)] for i in range(count)]


@cache
def _clip(kind, *arguments, **options):
    return film(replace(kind(*arguments, **options), seconds=0.4))


def standing(who, count=12, **options):
    return lasting(_clip(acts.visit, who, **options), count)


def holding(kind, count=12):
    return lasting(_clip(acts.decoy, kind), count)


def together(count=12):
    return lasting(_clip(acts.pair, FIRST, STRANGER), count)


def empty(count=3):
    return lasting(_clip(acts.empty_room), count)


@cache
def turning(who):
    """The guided turns at twice their speed."""
    act = acts.enrolment(who, 4.2)
    return film(replace(act, cast=lambda time: act.cast(max(2 * time - 0.8, 0))))


@cache
def _template(who):
    return register(Scan("", tuple(film(acts.visit(who, 0.5, offset=(8, 6, -15)))))).surface


def with_members(gallery):
    recogniser = Recogniser(gallery)
    for name, who in MEMBERS.items():
        recogniser.enrol(name, _template(who), CONSENT)
    return recogniser


class Door:
    """A kiosk whose clock stands still, and all that it has said."""

    def __init__(self, recogniser, now=1e9):
        self.kiosk, self.gallery = Kiosk(recogniser, lambda: now), recogniser.gallery
        self.outcomes, self._count = [], 0
        self.kiosk.doorkeeper.listeners.append(self.outcomes.append)

    def show(self, *clips):
        """What was decided during these clips: a name for an acceptance, or else the decision."""
        before = len(self.outcomes)
        for frame in (frame for clip in clips for frame in clip):
            self._count += 1
            self.kiosk.see(replace(frame, time=self._count / FRAME_RATE))
        return said(self.outcomes[before:])

    def wait(self, seconds):
        """A gap in the frames."""
        self._count += round(seconds * FRAME_RATE)

    def logged(self):
        return [event.kind for event in self.gallery.events.read()][2 * len(MEMBERS) :]


def said(outcomes):
    return [o.person.name if o.person else str(o.decision) for o in outcomes]
