"""Made-up people for tests of storage, which compares no faces."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

from terminal.engine.surface import Surface, X, Y
from terminal.gallery.people import Consent
from terminal.gallery.templates import Derived

CONSENT = Consent("vouched for", "operator")
MODEL = "model-1"


def surface(seed, radius=80.0):
    rng = np.random.default_rng(seed)
    seen = np.hypot(X, Y) < radius
    depth = X**2 / 100 + Y**2 / 300 + rng.normal(0, 0.3, X.shape)
    trust = np.clip(1 - np.hypot(X, Y) / 120 + rng.normal(0, 0.05, X.shape), 0.01, 1)
    return Surface((depth * seen).astype(np.float32), (trust * seen).astype(np.float32))


def derived(seed, model=MODEL, summary=600, detail=3000):
    rng = np.random.default_rng([seed, *model.encode()])
    return Derived(model, rng.bytes(summary), rng.bytes(detail))


def enrol(gallery, name, seed):
    return gallery.enrol(name, surface(seed), CONSENT, derived(seed))[0]


def names(gallery):
    return [person.name for person in gallery.people.search()]


def files(folder="."):
    """The bytes of each file in a folder."""
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
