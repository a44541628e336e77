"""Every figure that comes from scans of real people.

python -m benchmarks.real
"""

import csv
from itertools import combinations

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.populations import SHARED
from terminal import Cloud, Consent, Gallery, Recogniser, Scan, read_scan, register
from terminal.engine.choices import Level
from terminal.engine.pose import turned
from terminal.evaluation.batch import acquire

REAL = SHARED / "data/real"
NOSES = {
    "kinect-room/01.png": (55, 64, 573),
    "james/james.obj": (-10.6, -30.8, 38.4),
    "meshmonk/DemoFace_10K.obj": (13.5, 27.6, 120.0),
    "lee/head.ply": (0, 0, 0),
}
CONSENT = Consent("a public test scan", "benchmark")


def results(members, probes, level=Level.STANDARD):
    """`members` maps names to surfaces. Gives the result for each of the probes."""
    with Gallery.in_memory() as gallery:
        recogniser = Recogniser(gallery, level)
        for name, surface in members.items():
            recogniser.enrol(name, surface, CONSENT, force=True)
        return [recogniser.identify(probe) for probe in probes]


def kinect():
    with (REAL / "kinect/manifest.csv").open() as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row["face"] = acquire(REAL / "kinect" / row["path"])
    found = [row for row in rows if not isinstance(row["face"], Exception)]
    neutral = [row for row in found if row["expression"] == "neutral"]
    bursts = sum(row["expression"] == "neutral" for row in rows)
    off = [np.linalg.norm(r["face"].nose - [float(r[f"nose_{a}"]) for a in "xyz"]) for r in neutral]
    print(f"Kinect: {len(found)} of {len(rows)} faces found")
    print(f"  nose within 15 mm on {sum(np.less(off, 15))} of {bursts} neutral bursts")

    members = {r["subject"]: r["face"].surface for r in neutral if r["path"].endswith("/front")}
    probes = [row for row in neutral if not row["path"].endswith("/front")]
    for size in (1, 2, len(members)):
        first = accepted = tries = 0
        for names in combinations(members, size):
            theirs = [row for row in probes if row["subject"] in names]
            surfaces = [row["face"].surface for row in theirs]
            judged = results({name: members[name] for name in names}, surfaces)
            for row, result in zip(theirs, judged, strict=True):
                first += result.candidates[0].person.name == row["subject"]
                accepted += bool(result.person) and result.person.name == row["subject"]
            tries += size * (bursts - len(members)) // len(members)
        print(f"  gallery of {size}: {first} of {tries} ranked first, {accepted} let in")
    return members, [(row["subject"], row["face"].surface) for row in found]


def others():
    faces = {name: register(read_scan(REAL / name)) for name in NOSES}
    members = {name: face.surface for name, face in faces.items()}
    rng = np.random.default_rng(1)
    for name, face in faces.items():
        print(f"{name}: nose {np.linalg.norm(face.nose - NOSES[name]):.1f} mm off")
        if isinstance(cloud := read_scan(REAL / name).data, Cloud):
            half = cloud.points[rng.random(len(cloud.points)) < 0.5]
            changes = {
                "turned 20°": turned(20).apply(half),
                "mirrored": half * np.float32((-1, 1, 1)),
            }
            for change, points in changes.items():
                (result,) = results(members, [Scan(name, Cloud(points))])
                print(f"  {change} and resampled: {result.decision}, score {result.score:.1f}")
    (result,) = results(members, [read_scan(REAL / "pcl/person.pcd")])
    print(f"pcl/person.pcd: {result.decision}")
    return members


def confusions(members, probes):
    """Every scan, against each gallery of one or two, and each larger one from one source."""
    galleries = [g for size in range(len(members)) for g in combinations(members, size + 1)]
    wrong = tries = 0
    for names in [g for g in galleries if len(g) < 3 or len({n[:2] == "k0" for n in g}) == 1]:
        judged = results({name: members[name] for name in names}, [face for _, face in probes])
        people = [result.person and result.person.name for result in judged]
        wrong += sum(got not in (None, who) for got, (who, _) in zip(people, probes, strict=True))
        tries += len(probes)
    print(f"Accepted as someone else: {wrong} of {tries} tries")


def main():
    members, probes = kinect()
    more = others()
    confusions(members | more, probes + list(more.items()))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
