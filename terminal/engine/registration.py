"""From a scan to a face: find it, fuse its frames, settle its pose, and check it."""

from dataclasses import dataclass

from terminal.engine import views
from terminal.engine.finder import PLAIN, Sighting, find_faces, follow
from terminal.engine.fusion import Fusion
from terminal.engine.nose import crop
from terminal.engine.outline import Outline
from terminal.engine.pose import Pose
from terminal.engine.settling import resample, settle
from terminal.engine.surface import RADIUS, Surface
from terminal.scan import Cloud, Doubles, Floats, Frame, Scan

MARGIN = 8.0  # mm round the crop, for the head's motion and for settling
FINEST = 1.0  # mm; closer pixels are thinned, since their noise is not independent
BYSTANDER = 250.0  # mm; a second face this far behind the first is not asking to come in
UPRIGHT = 0.6
LEAST_BARE = 0.72  # a face in full view is over 0.77
MOST_MISFIT = 4.4  # where a lump of hair passes for a nose, the rest fits worse than this
LEAST_CONTOUR = 0.24  # midway between the highest paper nose and the flattest face in tuning


class NoFaceError(Exception):
    """Nothing in the scan can be matched. The message gives the reason."""


@dataclass(frozen=True, eq=False)
class Face:
    surface: Surface
    pose: Pose
    """In the scan's own axes, in the first frame that held the face."""
    angles: tuple[float, float, float]
    """Yaw, pitch and roll, from looking straight along the camera's axis or a cloud's nearest."""
    frames: int

    @property
    def nose(self) -> Doubles:
        return self.pose.rotation @ self.surface.tip() + self.pose.shift


def register(scan: Scan) -> Face:
    """The face in a scan. Raises NoFaceError if there is none fit to match."""
    cloud = isinstance(scan.data, Cloud)
    fusion, rough = _from_cloud(scan.data) if isinstance(scan.data, Cloud) else _fuse(scan.data)
    surface, axes = finish(fusion)
    pose = rough @ axes
    return Face(surface, pose, (views.upright(pose) if cloud else pose).angles(), fusion.frames)


def face_points(frame: Frame, pose: Pose) -> Floats:
    """(count, 3): what a Fusion takes from a frame with a face at this pose."""
    return crop(frame, pose.shift, RADIUS + MARGIN, FINEST)


def finish(fusion: Fusion) -> tuple[Surface, Pose]:
    """The settled surface so far, and its axes in the fusion's. Raises NoFaceError if unfit."""
    rough = fusion.surface()
    axes = settle(rough)
    surface = resample(rough, axes)
    outline = Outline.of(surface.points())
    if outline.bare() < LEAST_BARE:
        raise NoFaceError("too much of the face is hidden, turned away or out of view")
    contour, likeness = outline.contour(), outline.likeness()
    lumpy = likeness < PLAIN and outline.misfit() > MOST_MISFIT
    if lumpy or contour < LEAST_CONTOUR or contour + likeness < 1:
        raise NoFaceError("what is in view is not shaped like a face")
    return surface, axes


def _from_cloud(cloud: Cloud) -> tuple[Fusion, Pose]:
    pose = views.find_in_cloud(cloud.points)
    if pose is None:
        raise NoFaceError("no face found looking along x, y or z, either way and any way up")
    return Fusion(views.visible(cloud.points, pose), pose), pose


def _fuse(frames: tuple[Frame, ...]) -> tuple[Fusion, Pose]:
    remaining = iter(frames)
    for frame in remaining:
        if first := _nearest_face(frame, any_way_up=frame is frames[0]):
            break
    else:
        raise NoFaceError("no face found")
    fusion, pose = Fusion(face_points(frame, first), first), first
    for frame in remaining:
        seen = follow(frame, pose)
        if seen and (placed := fusion.add(face_points(frame, seen.pose), seen.pose)):
            pose = placed
    return fusion, first


def _likest(upright: list[Sighting], others: list[Sighting]) -> list[Sighting]:
    """A flat face looks much the same upside down, so upright has the benefit of the doubt."""
    best = [max((face.likeness for face in faces), default=0) for faces in (upright, others)]
    return others if best[1] > best[0] + UPRIGHT else upright


def _nearest_face(frame: Frame, any_way_up: bool) -> Pose | None:
    faces = find_faces(frame)
    if any_way_up and not (faces and faces[0].likeness > PLAIN):
        faces = _likest(faces, find_faces(frame, views.ROLLS[1:]))
    if not faces:
        return None
    best = max(face.likeness for face in faces)
    nearest, *others = (face.pose for face in faces if face.likeness > 0.6 * best)
    if others and others[0].shift[2] < nearest.shift[2] + BYSTANDER:
        raise NoFaceError("more than one face is in view")
    return nearest
