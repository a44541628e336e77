"""Times the gallery's storage as it grows: `python -m benchmarks.gallery [--encrypted] [SIZE...]`.

Surfaces are registered from simulated d435 scans, which are noisy, and the derived bytes are
random, at the largest sizes allowed for. The sizes take turns, so that a busy machine slows them
alike. Times are medians by the wall clock, with the disk's waits in them and the files cached.
100,000 people need 3 GB in the temporary folder.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from terminal.capture.simulation.procedural import procedural_population
from terminal.capture.simulation.scans import render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.registration import NoFaceError, register
from terminal.engine.surface import Surface
from terminal.gallery import codec
from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import write_key
from terminal.gallery.people import Consent
from terminal.gallery.templates import Derived

Value = TypeVar("Value")

CONSENT = Consent("simulated", "benchmark")
DERIVED = Derived("benchmark", os.urandom(600), os.urandom(10_000))
SCANS, ROUNDS, BATCH = 20, 40, 2000

LOAD = """
import json, sys, time
from terminal.gallery.gallery import Gallery
start = time.perf_counter()
with Gallery.open(sys.argv[1], key_file=sys.argv[2], read_only=True) as gallery:
    gallery.changes("benchmark")
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([time.perf_counter() - start, int(peak.split()[1]) / 1000]))
"""


def simulated_faces() -> Iterator[Surface]:
    for person in range(SCANS):
        rendering = render_scan(procedural_population(), SENSORS["d435"], 700, person, 0)
        with suppress(NoFaceError):
            yield register(rendering.scan).surface


def fill(gallery: Gallery, size: int, faces: list[Surface]) -> None:
    for first in range(0, size, BATCH):
        with gallery.transaction():
            for number in range(first, min(first + BATCH, size)):
                name = f"Person {number * 7919 % size}"
                gallery.enrol(name, faces[number % len(faces)], CONSENT, DERIVED)


def one_round(gallery: Gallery, face: Surface, cursor: tuple[int, int]) -> dict[str, float]:
    times = {}

    def timed(label: str, work: Callable[[], Value]) -> Value:
        start = time.perf_counter()
        value = work()
        times[f"{label}, ms"] = 1000 * (time.perf_counter() - start)
        return value

    (leaver,) = gallery.people.search("Person", limit=1)
    timed("enrol", lambda: gallery.enrol(f"New {time.time_ns()}", face, CONSENT, DERIVED))
    timed("fetch a template", lambda: gallery.templates.fetch(gallery.templates.of(leaver.key)))
    timed("look a person up", lambda: gallery.people.get(leaver.key))
    timed("log a decision", lambda: gallery.events.record("accept", leaver.key, "match", 8.0))
    timed("erase", lambda: gallery.people.erase(leaver.key))
    news = timed("feed, two changes", lambda: gallery.changes(DERIVED.model, cursor))
    timed("feed, no change", lambda: gallery.changes(DERIVED.model, news.cursor))
    timed("search names", lambda: gallery.people.search("son 77", limit=50))
    timed("first page of people", lambda: gallery.people.search(limit=50))
    timed(
        "middle page", lambda: gallery.people.search(limit=50, offset=gallery.people.count() // 2)
    )
    return times


def whole_programs(path: Path, key_file: Path | None) -> dict[str, float]:
    load = [sys.executable, "-c", LOAD, path, key_file or ""]
    seconds, megabytes = min(json.loads(subprocess.check_output(load)) for _ in range(3))
    figures = {"open and load summaries, s": seconds, "peak memory of that, MB": megabytes}
    settings = {"FACETERM_GALLERY": str(path), "FACETERM_KEY_FILE": str(key_file or "")}
    for command in ("people list --limit 50", "log --last 50"):
        times = []
        for _ in range(5):
            start = time.perf_counter()
            words = [Path(sys.executable).with_name("faceterm"), *command.split()]
            subprocess.check_output(words, env=os.environ | settings)
            times.append(time.perf_counter() - start)
        figures[f"{command}, s"] = statistics.median(times)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000, 10_000, 100_000])
    parser.add_argument("--encrypted", action="store_true")
    options = parser.parse_args()
    faces = list(simulated_faces())
    largest = max(len(codec.encode(face)) for face in faces)
    print(f"The largest of {len(faces)} surfaces, from {SCANS} scans, takes {largest:,} bytes.\n")
    samples: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        key_file = Path(folder, "key") if options.encrypted else None
        if key_file:
            write_key(key_file)
        galleries, cursors = {}, {}
        for size in options.sizes:
            path = Path(folder, f"{size}.db")
            with Gallery.open(path, create=True, key_file=key_file) as gallery:
                fill(gallery, size, faces)
            samples["on disk, kB a template"][size].append(path.stat().st_size / size / 1000)
            for label, figure in whole_programs(path, key_file).items():
                samples[label][size].append(figure)
            galleries[size] = stack.enter_context(Gallery.open(path, key_file=key_file))
        for _ in range(ROUNDS):
            for size, gallery in galleries.items():
                cursors[size] = gallery.changes(DERIVED.model, cursors.get(size)).cursor
                for label, figure in one_round(gallery, faces[0], cursors[size]).items():
                    samples[label][size].append(figure)
    print(f"{'people':30}", *(f"{size:10,}" for size in options.sizes))
    for label, by_size in samples.items():
        print(f"{label:30}", *(f"{statistics.median(each):10.2f}" for each in by_size.values()))


if __name__ == "__main__":
    main()
