"""Rebuilds the average face that the engine finds and poses faces by.

    python -m benchmarks.average_face

Every stored template is in this face's axes: those of the simulated skull, at the nose tip.
"""

import numpy as np

from benchmarks.populations import head_model, procedural
from terminal.capture.simulation.population import member
from terminal.capture.simulation.scans import render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine import reference
from terminal.engine.fusion import Fusion
from terminal.engine.outline import BLOCK, Outline
from terminal.engine.pose import Pose, turned
from terminal.engine.registration import face_points
from terminal.engine.surface import Y

SEED, MODES, HAIRLINE = 101, 48, -76


def truly_posed(population, people):
    for person in range(people):
        if not member(population, SEED, person, np.float32).has_fringe:
            for scan in range(2):
                truth = render_scan(population, SENSORS["vivid"].noiseless(), SEED, person, scan)
                pose = Pose(turned(*truth.angles).rotation, truth.nose)
                yield Fusion(face_points(truth.frames[0], pose), pose).surface()


def average_of(faces):
    depths = np.ma.stack([np.ma.array(face.depth, mask=~face.seen) for face in faces])
    depths = np.ma.concatenate([depths, depths[:, :, ::-1]])
    seen = np.pad((depths.count(axis=0) > 0.3 * len(depths))[1:-1, 1:-1], 1)
    return {"depth": (np.ma.median(depths, axis=0).filled(0) * seen).astype("f2"), "seen": seen}


def modes_of(faces, seen):
    inner = reference.squares(seen & np.roll(seen, 1, 0) & np.roll(seen, -1, 0), BLOCK) == 1
    outlines = [Outline.of(face.points() * (side, 1, 1)) for face in faces for side in (1, -1)]
    known = np.array([outline.seen for outline in outlines])
    shapes = np.array([outline.offsets for outline in outlines]).clip(-25, 25) * inner
    for _ in range(4):  # the modes so far fill in what was unseen
        variances, axes = np.linalg.eigh(shapes.T @ shapes / len(shapes))
        drawn = shapes @ axes[:, -MODES:] @ axes[:, -MODES:].T
        shapes = np.where(known, shapes, drawn)
    below_hair = reference.squares(Y, BLOCK) > HAIRLINE
    return {
        "modes": (axes[:, -MODES:] * np.sqrt(variances[-MODES:])).astype("f2"),
        "leftover": np.where(inner & below_hair, ((shapes - drawn) ** 2).mean(axis=0), np.inf),
    }


def main():
    kinds = [(head_model(), 300), (procedural(), 150), (head_model().warped(), 100)]
    kinds += [(head_model().flattened(), 150), (procedural().flattened(), 50)]
    faces = [face for kind in kinds for face in truly_posed(*kind)]
    average = average_of(faces)
    np.savez_compressed(reference.FILE, **average)
    np.savez_compressed(reference.FILE, **average, **modes_of(faces, average["seen"]))


if __name__ == "__main__":
    main()
