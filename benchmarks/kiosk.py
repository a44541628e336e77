"""The kiosk on simulated visits: `python -m benchmarks.kiosk [PART...] [--seed N]`."""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from itertools import chain, cycle, islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.populations import head_model
from terminal.capture.recorder import Recorder
from terminal.capture.simulation import acts
from terminal.capture.simulation.camera import SimulatedCamera
from terminal.capture.simulation.decoys import DECOYS
from terminal.capture.simulation.scans import render_decoy, render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.code import encode
from terminal.engine.model import PERSONAL
from terminal.engine.registration import register
from terminal.engine.summary import UNIT, summarise
from terminal.gallery.gallery import Gallery
from terminal.gallery.people import Consent
from terminal.gallery.recogniser import Recogniser
from terminal.gallery.roster import derived_from
from terminal.gallery.templates import Derived
from terminal.kiosk.continuity import odds
from terminal.kiosk.glimpses import Glimpses
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.rehearsal import rehearse, warm_up
from terminal.kiosk.runner import Runner
from terminal.kiosk.tracking import Tracker
from terminal.kiosk.upkeep import Upkeep
from terminal.kiosk.visit import ANOTHER
from terminal.scan import FRAME_RATE, Frame, Lens

MEMBERS, BURST = 20, 30
EMPTY = [Frame(np.full((48, 64), 2000, np.float32), Lens(50, 50, 32, 24))] * 5
MEASURED = """
import time
from terminal.cli.main import main
try:
    main()
finally:
    peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
    print([time.process_time(), int(peak.split()[1]) / 1000])
"""


class Site:
    """Twenty members, each enrolled from one scan. Everyone numbered higher is a stranger."""

    def __init__(self, folder, gallery, sensor, seed):
        self.folder = folder
        self.sensor, self.seed, self.recogniser = SENSORS[sensor], seed, Recogniser(gallery)
        for person in range(MEMBERS):
            self.recogniser.enrol(str(person), self.scan(person, 0), Consent("simulated", "nobody"))

    def scan(self, person, scan, frames=BURST):
        return render_scan(head_model(), self.sensor, self.seed, person, scan, frames=frames).scan

    def camera(self, script):
        """At 848 x 480, with people who walk up, sway and leave."""
        return SimulatedCamera(script, population=head_model(), seed=self.seed)

    def visits(self, bursts, between=EMPTY):
        """For each burst, the outcomes of the visits that began in it, all in one recording."""
        visits, owners = [], []

        def frames():
            for burst in bursts:
                visits.append([])
                for frame in (*burst, *between):
                    owners.append(visits[-1])
                    yield replace(frame, time=0.0)

        for outcome in rehearse(self.recogniser, frames()):
            owners[1 - max(round(outcome.seconds * FRAME_RATE), 2)].append(outcome)
        return visits

    def glimpses(self, frames):
        tracker, glimpses = Tracker(), Glimpses(self.recogniser.model)
        scenes = (tracker.see(frame, i / FRAME_RATE) for i, frame in enumerate(frames))
        return [glimpse for scene in scenes if (glimpse := glimpses.take(scene))]


def tally(people, visits):
    outcomes = list(chain.from_iterable(visits))
    counts = Counter(map(len, visits))
    print(f"  {len(visits)} visits, by their number of decisions: {dict(sorted(counts.items()))}")
    for (decision, reason), count in Counter((o.decision, o.reason) for o in outcomes).items():
        print(f"  {count:5d} {decision}: {reason}")
    let_in = [[int(o.person.name) for o in visit if o.person] for visit in visits]
    pairs = list(zip(people, let_in, strict=True))
    print(
        f"  of {sum(p < MEMBERS for p in people)} members' visits, "
        f"let in: {sum(p in names for p, names in pairs)}, "
        f"more than once: {sum(names.count(p) > 1 for p, names in pairs)}"
    )
    print(f"  let in as someone else: {sum(name != p for p, names in pairs for name in names)}")
    median, slow = np.percentile([outcome.seconds for outcome in outcomes], (50, 95))
    print(f"  camera time to a decision: median {median:.2f} s, 95th percentile {slow:.2f} s")


def members(site, count=100):
    people = [turn % MEMBERS for turn in range(count)]
    bursts = (site.scan(p, 1 + i // MEMBERS).data for i, p in enumerate(people))
    tally(people, site.visits(bursts))


def strangers(site, count=1000):
    people = range(MEMBERS, MEMBERS + count)
    tally(people, site.visits(site.scan(person, 1).data for person in people))


def first_try(site, count=12):
    """Galleries of one and of two, enrolled at the camera. Each member then walks up twice."""
    told = Counter()
    for person in range(count):
        if person % 2 == 0:
            recogniser = Recogniser(Gallery.in_memory())
        kiosk = Kiosk(recogniser, rehearsal=True)
        enrolment = kiosk.start_enrolment(str(person), Consent("simulated", "nobody"))
        turns = [replace(acts.enrolment(person), walks=False)]
        for frame in takewhile(lambda _, e=enrolment: not e.over, site.camera(turns).frames()):
            kiosk.see(frame)
        told[f"enrolment {enrolment.stage} {enrolment.reason}"] += 1
        script = [acts.empty_room(0.1), replace(acts.visit(person, 1.0), walks=False)] * 2
        for outcome in rehearse(recogniser, site.camera(script).frames()):
            told[f"gallery of {1 + person % 2}: {outcome.decision}"] += 1
    print(f"  {dict(sorted(told.items()))}")


def decoys(site, count=10):
    for kind in DECOYS:
        bursts = (
            render_decoy(head_model(), site.sensor, site.seed, kind, scan, frames=12).scan.data
            for scan in range(count)
        )
        said = Counter(" ".join(o.decision for o in visit) for visit in site.visits(bursts))
        print(f"  {kind}: {dict(said)}")


def queue(site, count=100):
    """Members and strangers follow each other, with no empty frame between."""
    people = [MEMBERS + i if i % 3 == 2 else i % MEMBERS for i in range(count)]
    bursts = (site.scan(p, 1 + i // MEMBERS).data for i, p in enumerate(people))
    tally(people, site.visits(bursts, between=()))


def staying(site, count=40):
    """Each visitor jumps to another pose, expression and haircut twice, and never leaves."""
    people = list(range(count))
    bursts = ([f for scan in (1, 2, 3) for f in site.scan(p, scan, 15).data] for p in people)
    tally(people, site.visits(bursts))


def swaps(site, count=40):
    """The odds that tell one person from the next, and whole visits with a swap in place."""
    model = site.recogniser.model
    seen = [[site.glimpses(site.scan(p, s, 12).data) for s in (1, 2)] for p in range(count)]
    seen = [(one, other) for one, other in seen if one and other]
    kinds = {
        "one visit": [(one[0], g) for one, _ in seen for g in one[1:]],
        "another pose and expression": [(one[0], g) for one, other in seen for g in other],
        "two people": [(a[0][0], b[1][0]) for a in seen for b in seen if a is not b],
    }
    for kind, pairs in kinds.items():
        each = np.array([odds(a.code, b.code, model) for a, b in pairs])
        marks = np.percentile(each, (0, 1, 50, 99, 100)).round().tolist()
        shares = f"{np.mean(each > 0):.2%} the same, {np.mean(each < -ANOTHER):.2%} another"
        print(f"  {kind}: {shares}; least, 1%, median, 99% and most {marks}")
    told = Counter()
    for turn in range(count):
        before = 1 + turn % 5  # frames
        act = acts.swap(turn % MEMBERS, MEMBERS + turn, (before - 0.5) / FRAME_RATE, 0.8)
        outcomes = list(
            rehearse(site.recogniser, site.camera([replace(act, walks=False)]).frames())
        )
        told["let in after leaving"] += any(
            o.person and o.seconds * FRAME_RATE > before + 0.5 for o in outcomes
        )
        told["stranger answered"] += bool(outcomes) and outcomes[-1].person is None
    print(f"  of {count} members replaced by a stranger within 5 frames: {dict(told)}")


class Loop:
    """Frames that were rendered beforehand, over and over."""

    name, live = "loop", False

    def __init__(self, site, script, count=None):
        self._frames = list(site.camera(script).frames())
        self.count, self.costs = count or len(self._frames), []

    def frames(self):
        for number, frame in enumerate(islice(cycle(self._frames), self.count)):
            started = time.process_time()
            yield replace(frame, time=number / FRAME_RATE)
            self.costs.append(time.process_time() - started)

    def run(self, site):
        kiosk = Kiosk(site.recogniser)
        Runner(kiosk, self, Upkeep(kiosk)).run()
        return 1000 * np.array(self.costs)


def speed(site):
    scripts = {
        "an empty room": [acts.empty_room(3)],
        "someone passing behind": [acts.passer_by(None, 99)],
        "a member": [replace(acts.visit(0), walks=False)],
        "a stranger": [replace(acts.visit(99), walks=False)],
        "a print": [replace(acts.decoy(), walks=False)],
        "two at once": [replace(acts.pair(0, 1), walks=False)],
    }
    for label, script in scripts.items():
        ms = Loop(site, script).run(site)
        share = ms.mean() * FRAME_RATE / 1000
        print(
            f"  {label}: {ms.mean():.2f} ms a frame ({share:.1%} of a core), worst {ms.max():.0f}"
        )


def memory(site, count=100_000):
    visits = (acts.visit(0, 0.5), acts.visit(99, 0.5), acts.decoy(seconds=0.3))
    script = [step for act in visits for step in (replace(act, walks=False), acts.empty_room(2))]
    loop, kiosk = Loop(site, script, count), Kiosk(site.recogniser)
    for number, frame in enumerate(loop.frames(), 1):
        kiosk.see(frame)
        kiosk.view()
        loop.costs.clear()
        if number % (count // 5) == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            now = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
            print(f"  {number} frames: {now / 2**20:.1f} MB resident, {peak:.0f} at most")


def _command(*words):
    """Runs faceterm afresh, and prints what it decided and what that cost."""
    started = time.perf_counter()
    ran = subprocess.run([sys.executable, "-c", MEASURED, *words, "--json"], capture_output=True)
    *visits, (cpu, peak) = map(json.loads, ran.stdout.splitlines())
    decisions = dict(Counter(visit["decision"] for visit in visits))
    wall = time.perf_counter() - started
    print(f"  {decisions} in {wall:.1f} s, {cpu:.1f} s of CPU and {peak:.0f} MB at most")


def replay(site, count=18_000):
    """`faceterm replay` of 1280 x 720 files: a visit every 10 s, for half a minute and for ten."""
    script = [replace(acts.visit(0, 1.0), walks=False), acts.empty_room(1.0)]
    camera = SimulatedCamera(script, population=head_model(), sensor=site.sensor, seed=site.seed)
    Recorder(site.folder / "once").record(camera.frames())
    files = sorted((site.folder / "once/depth").iterdir())
    for length in (900, count):
        folder = site.folder / f"{length} frames"
        (folder / "depth").mkdir(parents=True, exist_ok=True)
        shutil.copy(site.folder / "once/intrinsic.json", folder)
        for number, file in enumerate(islice(cycle(files + files[30:] * 8), length)):
            (folder / f"depth/{number:08}.png").hardlink_to(file)
        print(f"  {length} frames:", end="")
        _command("replay", folder, "--gallery", site.folder / "gallery.db")


def large(site, count=100_000):
    """From starting `faceterm kiosk` to its end, with one visit to decide. Takes 3 GB of disk."""
    model, rng = site.recogniser.model, np.random.default_rng(site.seed)
    member = register(site.scan(0, 0)).surface
    filler = register(site.scan(MEMBERS, 0)).surface
    code, consent = encode(filler, model), Consent("simulated", "nobody")
    detail, summary = code.detail(), summarise(code, model)
    spread = UNIT * np.sqrt(model.between[:PERSONAL])
    with Gallery.open(site.folder / "large.db", True) as gallery:
        for first in range(0, count - 1, 2000):
            with gallery.transaction():
                for number in range(first, min(first + 2000, count - 1)):
                    # One surface serves for all. Only the summaries are searched, and they differ.
                    summary[: 2 * PERSONAL] = np.tile(rng.normal(0, spread), 2)
                    derived = Derived(model.key, summary.tobytes(), detail)
                    gallery.enrol(f"Person {number}", filler, consent, derived)
        gallery.enrol("Member", member, consent, derived_from(encode(member, model), model))
    visit = site.folder / "visit"
    Recorder(visit).record(site.camera([replace(acts.visit(0, 1.0), walks=False)]).frames())
    for _ in range(3):
        _command("kiosk", "--source", visit, "--gallery", site.folder / "large.db")


EVERY = members, strangers, queue, staying, first_try, decoys, swaps, speed, memory, replay, large
PARTS = {part.__name__: part for part in EVERY}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="|".join(PARTS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sensor", default="d415", choices=SENSORS)
    parser.add_argument("--count", type=int, help="of visits, frames or people")
    options = parser.parse_args()
    with TemporaryDirectory() as folder, Gallery.open(Path(folder, "gallery.db"), True) as gallery:
        site = Site(Path(folder), gallery, options.sensor, options.seed)
        warm_up(site.recogniser)
        for name in options.parts:
            print(name, flush=True)
            PARTS[name](site, *[options.count] * bool(options.count and name != "speed"))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
