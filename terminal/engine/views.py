"""Finding the face in a cloud, which may look any way, by photographing it from each side."""

from itertools import product

import numpy as np

from terminal.engine.finder import PLAIN, find_faces
from terminal.engine.pose import Pose, turned
from terminal.engine.surface import RADIUS
from terminal.scan import Floats, Frame, Lens

FOCAL, STANDOFF, SIDE = 400.0, 750.0, 1200  # pixels of about 2 mm, over as much as a small room
MOST_POINTS = 300_000
ROLLS = (0.0, 180.0, 90.0, 270.0)
SQUARE_VIEWS = [
    turned(180, 0, 180),
    turned(),
    turned(90),
    turned(-90),
    turned(0, 90),
    turned(0, -90),
]
OBLIQUE_VIEWS = [turned(yaw) for yaw in (45, -45, 135, -135)]
HIDDEN = 12.0  # mm behind its neighbours, as the inside of a mesh's mouth is


def find_in_cloud(points: Floats) -> Pose | None:
    """The pose of the best face among (count, 3) points."""
    sample = points[:: len(points) // MOST_POINTS + 1]
    best, likeness = None, 0.0
    for view in SQUARE_VIEWS + OBLIQUE_VIEWS if len(points) else []:
        camera, frame = _photograph(sample, view)
        for face in find_faces(frame, ROLLS):
            if face.likeness > likeness:
                best, likeness = camera @ face.pose, face.likeness
        if likeness > PLAIN:
            break
    return best


def visible(points: Floats, pose: Pose) -> Floats:
    """Those points near the face that someone in front of it would see."""
    near = points[np.square(points - pose.shift.astype(np.float32)).sum(1) < (RADIUS + 6) ** 2]
    x, y, z = pose.inverse().apply(near).T
    cells = ((y + 100) // 3 * 70 + (x + 100) // 3).astype(np.intp)
    front = np.full(70 * 70, np.inf, np.float32)
    np.minimum.at(front, cells, z)
    return np.asarray(near[z < front[cells] + HIDDEN])


def upright(pose: Pose) -> Pose:
    """The face's pose in whichever quarter turn of the cloud's axes it is most nearly frontal."""
    quarters = (view @ turned(roll=roll) for view, roll in product(SQUARE_VIEWS, ROLLS))
    return min((quarter.inverse() @ pose for quarter in quarters), key=Pose.turn)


def _photograph(points: Floats, view: Pose) -> tuple[Pose, Frame]:
    """A camera that faces the cloud along the view's z, and what it sees."""
    seen = view.inverse().apply(points)
    sample = seen[:: len(seen) // 5000 + 1]
    front = np.quantile(sample[:, 2], 0.002)
    middle = np.median(sample[sample[:, 2] < front + 600], axis=0)
    camera = np.array([middle[0], middle[1], front - STANDOFF])
    x, y, z = (seen - camera.astype(np.float32)).T
    z = np.maximum(z, 1)
    cols, rows = x / z * FOCAL, y / z * FOCAL
    inside = (np.maximum(np.abs(cols), np.abs(rows)) < SIDE / 2) & (z > STANDOFF / 2)
    cols, rows = (np.rint(pixel[inside]).astype(np.intp) for pixel in (cols, rows))
    cx, cy = 1 - cols.min(initial=0), 1 - rows.min(initial=0)
    depth = np.full((rows.max(initial=0) + cy + 3, cols.max(initial=0) + cx + 3), np.inf, "f4")
    np.minimum.at(depth.reshape(-1), (rows + cy) * depth.shape[1] + cols + cx, z[inside])
    # Each point covers its neighbours too, or the back of a head would show through its front.
    depth[1:-1] = np.minimum(np.minimum(depth[:-2], depth[2:]), depth[1:-1])
    depth[:, 1:-1] = np.minimum(np.minimum(depth[:, :-2], depth[:, 2:]), depth[:, 1:-1])
    depth[np.isinf(depth)] = 0
    return view @ Pose(shift=camera), Frame(depth, Lens(FOCAL, FOCAL, float(cx), float(cy)))
