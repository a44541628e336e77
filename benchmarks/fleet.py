"""Times a fleet on three loopback servers: `python -m benchmarks.fleet [SIZE...]`.

A site grows to each size, and each time a new terminal catches up with `faceterm sync`. Then two
of its terminals run `faceterm kiosk` on the simulated camera. A change is made to one's gallery,
and timed until it is in the other's, which every decision reads afresh.

The people share a few simulated d435 surfaces, with what the shape model derives from them. All
the programs share two cores, and times are by the wall clock. 10,000 people need 3 GB in the
temporary folder.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.gallery import BATCH, CONSENT, simulated_faces
from benchmarks.programs import run
from terminal.engine.code import encode
from terminal.engine.model import load_model
from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import write_key
from terminal.gallery.roster import derived_from
from tests.fleet.servers import cluster, until

FACETERM = Path(sys.executable).with_name("faceterm")
ROUNDS = 20


def settings(folder, name, servers):
    path = folder / f"{name}.toml"
    fleet = f'servers = {json.dumps([server.url for server in servers])}\nkey_file = "site.key"'
    path.write_text(f'name = "{name}"\ngallery = "{name}.db"\n[fleet]\n{fleet}\n')
    return path


def grow(gallery, size, templates):
    while (first := gallery.people.count()) < size:
        with gallery.transaction():
            for number in range(first, min(first + BATCH, size)):
                face, derived = templates[number % len(templates)]
                gallery.enrol(f"Person {number}", face, CONSENT, derived)


def sync(config):
    """The run, and the processor time of the terminal alone."""
    before = sum(os.times()[2:4])
    done = run(FACETERM, "sync", "--json", "--config", config)
    return done, sum(os.times()[2:4]) - before


@contextmanager
def kiosk(config):
    command = [FACETERM, "kiosk", "--headless", "--source", "simulated", "--config", config]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline(), "the kiosk ended before its first visit"
            yield
        finally:
            process.terminate()


def delays(here, there, face, derived):
    """Seconds from the start of each kind of change here until it holds there."""
    times = {"enrol": [], "disable": [], "erase": []}

    def timed(label, change, holds):
        time.sleep(random.uniform(0.2, 0.4))
        started = time.perf_counter()
        change()
        until(lambda: holds(there.people.find("Newcomer")))
        times[label].append(time.perf_counter() - started)

    def key():
        return here.people.named("Newcomer").key

    for _ in range(ROUNDS):
        timed("enrol", lambda: here.enrol("Newcomer", face, CONSENT, derived), bool)
        timed("disable", lambda: here.people.set_enabled(key(), False), lambda p: not p.enabled)
        timed("erase", lambda: here.people.erase(key()), lambda p: p is None)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000, 10_000])
    sizes, model = sorted(parser.parse_args().sizes), load_model()
    templates = [(face, derived_from(encode(face, model), model)) for face in simulated_faces()]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = [stack.enter_context(server) for server in cluster(folder)]
        write_key(folder / "site.key")
        first = settings(folder, "first", servers)
        here = stack.enter_context(Gallery.open(folder / "first.db", create=True))
        sync(first)  # the cluster's first election is not timed
        print(f"{'':34}{'wall, s':>10}{'CPU, s':>10}{'memory, MB':>12}")
        for size in sizes:
            added = size - here.people.count()
            grow(here, size, templates)
            new = settings(folder, f"new-{size}", servers)
            for label, config in (f"send {added:,}", first), (f"catch up on {size:,}", new):
                done, processor = sync(config)
                assert done.results[0]["people"] == size
                print(f"{label:34}{done.seconds:10.1f}{processor:10.1f}{done.megabytes:12.0f}")
        there = stack.enter_context(Gallery.open(new.with_suffix(".db"), read_only=True))
        assert not there.changes(model.key).lacking, "the new terminal has codes to compute"
        with kiosk(first), kiosk(new):
            times = delays(here, there, *templates[0])
    print(f"\n{'in force at the other kiosk':34}{'median, s':>10}{'worst, s':>10}")
    for label, each in times.items():
        print(f"{label:34}{statistics.median(each):10.2f}{max(each):10.2f}")
    print(f"\nLoad average: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
