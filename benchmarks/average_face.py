"""Rebuilds the average face that the engine finds and poses faces by.

    python -m benchmarks.average_face

Every stored template is in this face's axes, so it is rebuilt only before a first release.
"""

import numpy as np

from benchmarks.populations import head_model, procedural
from terminal.capture.simulation.scans import render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine import reference, settling
from terminal.engine.fusion import Fusion
from terminal.engine.pose import Pose, turned
from terminal.engine.registration import face_points

SEED, PEOPLE = 101, 200


def truly_posed(population, person):
    truth = render_scan(
        population, SENSORS["vivid"].noiseless(), SEED, person, person % 2, pose=0.5
    )
    pose = Pose(turned(*truth.angles).rotation, truth.nose)
    return Fusion(face_points(truth.frames[0], pose), pose).surface()


def save(depth, seen, modes):
    np.savez_compressed(
        reference.FILE, depth=depth.astype("f2"), seen=seen, modes=modes.astype("f2")
    )
    for cached in (reference.reference, reference._shapes, settling._rigid_target):
        cached.cache_clear()


def main():
    faces = [truly_posed(kind, n) for kind in (head_model(), procedural()) for n in range(PEOPLE)]
    for _ in range(3):
        depths = np.ma.stack([np.ma.array(face.depth, mask=~face.seen) for face in faces])
        depths = np.ma.concatenate([depths, depths[:, :, ::-1]])
        seen = depths.count(axis=0) > 0.3 * len(depths)
        average = np.ma.median(depths, axis=0).filled(0) * seen
        save(average, seen, np.zeros(0))
        faces = [settling.resample(face, settling.settle(face)) for face in faces]
    shapes = [face.points() * (side, 1, 1) for face in faces for side in (1, -1)]
    offsets = np.array([reference.Outline.of(shape).offsets for shape in shapes])
    offsets = offsets.clip(-reference.COVERED, reference.COVERED) * reference.JUDGED
    _, spread, modes = np.linalg.svd(offsets / np.sqrt(len(offsets)), full_matrices=False)
    save(average, seen, (modes.T * spread)[:, : reference.MODES])


if __name__ == "__main__":
    main()
