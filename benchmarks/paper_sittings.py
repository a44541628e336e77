"""Simulated people before simulated sensors, registered: what the papers' scales rest on."""

from contextlib import suppress

import numpy as np

from terminal.capture.simulation.scans import render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.matching import Roster
from terminal.engine.registration import NoFaceError, register
from terminal.engine.surface import Surface, X, Y


def surfaces(population, sensor, seed, people, scan, **options):
    """By person. `sensor` is a name, and `noiseless` is the vivid scanner without its faults."""
    sensor = SENSORS["vivid"].noiseless() if sensor == "noiseless" else SENSORS[sensor]
    found = {}
    for person in people:
        with suppress(NoFaceError):
            rendering = render_scan(population, sensor, seed, person, scan, **options)
            found[person] = register(rendering.scan).surface
    return found


def partly_hidden(faces, nearest, furthest):
    """Each loses all beyond a straight edge, so many mm from the bridge of the nose."""
    rng, hidden = np.random.default_rng(0), {}
    for person, face in faces.items():
        angle = rng.uniform(0, 2 * np.pi)
        kept = X * np.cos(angle) + (Y + 30) * np.sin(angle) < rng.uniform(nearest, furthest)
        hidden[person] = Surface(face.depth * kept, face.trust * kept)
    return hidden


def roster_of(faces):
    """One template each, in the order given."""
    templates = list(faces.values())
    summaries = np.zeros((len(faces), 0), np.int16)
    return Roster(np.array(list(faces), np.int64), summaries, templates.__getitem__, lambda _: b"")
