"""Each feature's speed beside its peer's, with accuracy: `python -m benchmarks.speed [PART...]`.

Times are by the wall clock, so leave the machine alone. Without --suite it first renders the vivid
suite. The crowd needs 3 GB in the temporary folder. Linux only, as it chooses the cores.
"""

import argparse
import shutil
import sys
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import icp, reading
from benchmarks.crowd import Crowd
from benchmarks.gallery import CONSENT
from benchmarks.populations import HEAD_MODEL
from benchmarks.programs import CORES, run, typical
from terminal import (
    Face,
    Gallery,
    NoFaceError,
    Recogniser,
    read_dataset,
    read_scan,
    register,
    split,
)
from terminal.engine.choices import Method
from terminal.engine.icp import align, tangent_planes
from terminal.engine.regions import RIGID
from terminal.evaluation.batch import acquire, in_processes

FACETERM = Path(sys.executable).with_name("faceterm")
FAR = 2.0  # mm; in ranking the peer's alignments, a point further off counts as this far
FEW = 100  # people, to set against the crowd
SAMPLE = 200  # probes, where a row does not take them all


def row(label, figure, beside=""):
    print(f"  {label:44}{figure:>12}  {beside}", flush=True)


def rank1(results, entries):
    firsts = (next(iter(result["candidates"]), {}).get("person") for result in results)
    return mean(first == entry.subject for first, entry in zip(firsts, entries, strict=True))


def surfaces(entries):
    faces = in_processes(acquire, [entry.path for entry in entries])
    return [face.surface if isinstance(face, Face) else None for face in faces]


class Bench:
    """Each public method is a part, and its docstring is the part's heading."""

    def __init__(self, suite, folder, options):
        self._suite, self._folder, self._options = suite, folder, options
        self._enrolled, self._probes = split(read_dataset(suite))
        self._gallery = "--gallery", folder / "gallery.db"
        run(FACETERM, "enroll", "--from", suite, *self._gallery)
        run(*self._identify(self._probes[:10]))  # so that no part but the last has to compile

    def icp(self):
        """One ICP comparison. Target: 20x the faster of Open3D and small_gicp."""
        icp.main()

    def batch(self):
        """From a PNG to a decision, in a batch. Target: 40x Open3D's ICP alone."""
        sample, peer, peer_rank1 = self._open3d
        row(f"Open3D against {len(self._enrolled)} faces", f"{1000 * peer:.0f} ms", peer_rank1)
        ours = run(*self._identify(self._probes), "--top", 1)
        each, results = ours.seconds / len(self._probes), ours.results
        same = rank1([results[i] for i in sample], [self._probes[i] for i in sample])
        accuracy = f"rank-1 {same:.1%} of those, {rank1(results, self._probes):.1%} of all"
        row(f"identify, {len(self._probes):,} scans", f"{1000 * each:.1f} ms", accuracy)
        row("speed-up", f"{peer / each:.0f}x")

    def register(self):
        """Finding and registering a face in one frame. Published systems take 200 to 600 ms."""
        times, misses = [], []
        for entry in self._sample(self._probes):
            label = np.array([float(entry.columns[f"nose_{axis}"]) for axis in "xyz"])
            scan, started = read_scan(entry.path), perf_counter()
            try:
                nose = register(scan).nose
            except NoFaceError:
                nose = np.full(3, np.nan)
            times.append(perf_counter() - started)
            # A label lacks its scan's scale error, which is some 4 mm along the line of sight.
            misses.append(np.linalg.norm([nose - label, nose * label[2] / nose[2] - label], axis=1))
        plain, scaled = np.mean(np.array(misses) < 8, axis=0)
        near = f"nose within 8 mm on {plain:.1%}, or {scaled:.1%} across the line of sight"
        row(f"register, {len(times)} scans", f"{1000 * median(times):.1f} ms", near)

    def crowd(self):
        """From a PNG to a decision in a crowd. Target: at most 1.5x the time among few."""
        few = min(FEW, len(self._enrolled) // 2)
        members, donors = self._enrolled[:few], self._enrolled[few:]
        paths = {size: self._folder / f"{size}.db" for size in (few, self._options.crowd)}
        with Gallery.open(paths[few], create=True) as gallery:
            for entry, face in zip(members, surfaces(members), strict=True):
                if face:
                    Recogniser(gallery).enrol(entry.subject, face, CONSENT, force=True)
        with Gallery.open(shutil.copy(*paths.values())) as gallery:
            Crowd(list(filter(None, surfaces(donors)))).fill(gallery, self._options.crowd)
        names = {entry.subject for entry in members}
        probes = [probe for probe in self._probes if probe.subject in names]
        with ExitStack() as stack:
            opened = (stack.enter_context(Gallery.open(path)) for path in paths.values())
            recognisers = list(map(Recogniser, opened))
            # The sizes take turns, so that a busy machine slows them alike.
            searches = np.array(
                [[_search(each, probe) for each in recognisers] for probe in probes]
            )
        times, rates = np.median(searches[..., 0], axis=0), searches[..., 1:].mean(axis=0)
        for size, seconds, (kept, first, right, wrong) in zip(paths, times, rates, strict=True):
            accuracy = f"shortlisted {kept:.1%}, rank-1 {first:.1%}, let in {right:.1%}"
            misnamed = f"{wrong * len(probes):.0f} of {len(probes)} misnamed"
            row(f"among {size:,}", f"{1000 * seconds:.1f} ms", f"{accuracy}, {misnamed}")
        row("ratio", f"{times[1] / times[0]:.2f}x")
        for size, path in paths.items():
            whole = typical(FACETERM, "identify", probes[0].path, "--gallery", path)
            row(f"a whole command among {size:,}", f"{whole.seconds:.2f} s")

    def single(self):
        """A whole command on one scan. Target: no longer than two of Open3D's passes."""
        ours, probe = typical(*self._identify(self._probes[:1])), self._probes[0]
        named = ours.results[0]["person"]
        row("two of Open3D's passes", f"{2 * self._open3d[1]:.2f} s")
        row("identify", f"{ours.seconds:.2f} s", f"takes {probe.subject} for {named or 'nobody'}")

    def light(self):
        """Commands that match nothing. Guide: 0.3 s, importing neither numba nor Open3D."""
        peer = typical(FACETERM.with_name("sqlite-utils"), "--help")
        row("sqlite-utils --help", f"{peer.seconds:.2f} s")
        for label in ("--help", "people list", "log"):
            command = FACETERM, *label.split(), *(() if label == "--help" else self._gallery)
            imports = run(*command, PYTHONPROFILEIMPORTTIME="1").errors.split()
            heavy = " and ".join(sorted({"numba", "open3d"} & set(imports))) or "neither"
            row(label, f"{typical(*command).seconds:.2f} s", f"imports {heavy}")

    def cores(self):
        """Many scans on two cores, and on one. Target: 1.7x."""
        for label, command, accuracy in (
            ("enroll --from", self._enrol_afresh, _enrolled),
            ("identify", lambda _: self._identify(self._probes), _let_in),
            ("evaluate", lambda _: (FACETERM, "evaluate", self._suite, "--json"), _evaluated),
        ):
            one, two = (run(*command(count), cores=CORES[:count]) for count in (1, 2))
            for where, each in (("one core", one), ("two cores", two)):
                figures = f"{accuracy(each.results)}; {each.megabytes:.0f} MB"
                row(f"{label}, {where}", f"{each.seconds:.1f} s", figures)
            row("speed-up", f"{one.seconds / two.seconds:.2f}x")

    def methods(self):
        """Each method's processor time a probe, on the first 50 people."""
        names = {entry.subject for entry in self._enrolled[:50]}
        entries = [entry for entry in (*self._enrolled, *self._probes) if entry.subject in names]
        manifest = self._folder / "fifty.csv"
        manifest.write_text("path,subject\n" + "".join(f"{e.path},{e.subject}\n" for e in entries))
        for method in Method:
            results = run(FACETERM, "evaluate", manifest, "--method", method, "--json").results
            row(method, f"{sum(results[0]['ms'].values()):.1f} ms", _evaluated(results))

    def formats(self):
        """Reading each format."""
        reading.main()

    def compiling(self):
        """The first demo, and the second. Target: at most 30 s of compiling, with progress."""
        command, cache = (FACETERM, "demo", "--headless", "--json"), str(self._folder / "kernels")
        first, second = (run(*command, NUMBA_CACHE_DIR=cache) for _ in range(2))
        row("first", f"{first.seconds:.1f} s", _let_in(first.results))
        row("second", f"{second.seconds:.1f} s", _let_in(second.results))
        told = "announced" if "Compiling" in first.errors else "not announced"
        row("compiling", f"{first.seconds - second.seconds:.1f} s", told)

    def _identify(self, entries):
        return FACETERM, "identify", *(entry.path for entry in entries), *self._gallery, "--json"

    def _enrol_afresh(self, number):
        gallery = self._folder / f"afresh-{number}.db"
        return FACETERM, "enroll", "--from", self._suite, "--gallery", gallery, "--json"

    @staticmethod
    def _sample(items, count=SAMPLE):
        return [items[i] for i in np.random.default_rng(0).permutation(len(items))[:count]]

    @cached_property
    def _open3d(self):
        """Which probes it took, its seconds for each, and its accuracy. Faces come registered."""
        sample = self._sample(range(len(self._probes)), self._options.passes)
        probes = [self._probes[i] for i in sample]
        enrolled, faces = surfaces(self._enrolled), surfaces(probes)
        pairs = zip(self._enrolled, enrolled, strict=True)
        targets = [(e.subject, icp.with_open3d(f), tangent_planes(f)) for e, f in pairs if f]
        times, hits = [], 0
        for probe, face in zip(probes, faces, strict=True):
            if face:
                points = np.array(self._sample(face.points(RIGID), icp.POINTS))
                calls, started = [prepare(points) for _, prepare, _ in targets], perf_counter()
                poses = [call() for call in calls]
                times.append(perf_counter() - started)
                gaps = [
                    (np.abs(align(points, planes, pose, ()).distances).clip(0, FAR).mean(), name)
                    for (name, _, planes), pose in zip(targets, poses, strict=True)
                ]
                hits += min(gaps)[1] == probe.subject
        return sample, median(times), f"rank-1 {hits / len(probes):.1%} of {len(probes)} probes"


def _search(recogniser, probe):
    """Seconds, then whether their person was shortlisted, first, let in, and misnamed."""
    roster, matcher = recogniser.matcher()
    started = perf_counter()
    face = acquire(probe.path)
    if not isinstance(face, Face):
        return perf_counter() - started, 0, 0, 0, 0
    result = recogniser.identify(face.surface)
    seconds, person = perf_counter() - started, recogniser.gallery.people.find(probe.subject)
    if not result.candidates:
        return seconds, 0, 0, 0, 0
    listed = roster.people[matcher.shortlist(matcher.describe(face.surface)).rows]
    first, accepted = result.candidates[0].person.name == probe.subject, bool(result.person)
    kept = bool(person) and person.key in listed
    return seconds, kept, first, accepted and first, accepted and not first


def _enrolled(results):
    return f"{sum(result['enrolled'] for result in results):,} of {len(results):,} enrolled"


def _let_in(results):
    return f"{sum(bool(result['person']) for result in results):,} of {len(results):,} let in"


def _evaluated(results):
    return "rank-1 {rank1:.1%}, shortlisted {shortlist_keeps:.1%}".format(**results[0])


def main():
    parts = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--suite", type=Path, help="a vivid suite that `faceterm simulate` wrote")
    parser.add_argument("--crowd", type=int, default=100_000, help="people in the large gallery")
    parser.add_argument("--passes", type=int, default=40, help="probes that Open3D is given")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no part {unknown.pop()!r}; choose from {', '.join(parts)}")
    with TemporaryDirectory() as name, threadpool_limits(1, "blas"):
        suite = (options.suite or Path(name, "vivid")).resolve()
        if not options.suite:
            heads = ("--model", HEAD_MODEL) if HEAD_MODEL.is_file() else ()
            print(f"Rendering the suite from {'ICT-FaceKit' if heads else 'procedural heads'}.")
            run(FACETERM, "simulate", suite, "--people", 466, "--scans", 4, *heads)
        bench = Bench(suite, Path(name), options)
        for part in options.parts or parts:
            print(f"\n{getattr(bench, part).__doc__}", flush=True)
            getattr(bench, part)()


if __name__ == "__main__":
    main()
