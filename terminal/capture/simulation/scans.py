"""Labelled scans of simulated people and decoys, in memory."""

from dataclasses import dataclass, replace

import numpy as np

from terminal.capture.simulation.decoys import DECOYS, pose_decoy
from terminal.capture.simulation.heads import Cover, cover_mouth, draw_expression, pose_head
from terminal.capture.simulation.meshes import Mesh
from terminal.capture.simulation.noise import Noise, StockNoise
from terminal.capture.simulation.population import Population, member
from terminal.capture.simulation.raster import Canvas, orientation
from terminal.capture.simulation.sensors import Sensor, sense
from terminal.scan import FRAME_RATE, Cloud, Doubles, Frame, Scan

FIRST_SCAN_POSE = 0.4  # people face the camera more squarely when they enrol
HEAD_MIDDLE = np.array([0.0, 20.0, -50.0])  # from the nose tip, in the head's axes
HEAD_REACH = np.array([115.0, 135.0, 0.0])  # half the window: the head and a rim of background


@dataclass(frozen=True, eq=False)
class Rendering:
    """A scan, and the truth about its first frame."""

    name: str
    sensor: Sensor
    frames: tuple[Frame, ...]
    """Before rounding to the sensor's depth unit."""
    expression: str
    angles: Doubles
    """Yaw, pitch and roll. Positive is towards the image's right, down and anticlockwise."""
    nose: Doubles
    """The tip, in camera axes."""

    @property
    def scan(self) -> Scan:
        """As the sensor delivers it. A stripe scanner's cloud is in camera axes."""
        if self.sensor.stripe:
            return Scan(self.name, Cloud(self.points().astype(np.float32)))
        rounded = (replace(frame, depth=self.sensor.rounded(frame.depth)) for frame in self.frames)
        return Scan(self.name, tuple(rounded))

    def grid(self) -> Doubles:
        """(rows, columns, 3): the first frame as points, which are 0 where it has none."""
        depth, lens = self.frames[0].depth, self.frames[0].lens
        row, column = np.indices(depth.shape)
        x, y = (column - lens.cx) / lens.fx, (row - lens.cy) / lens.fy
        return np.stack([x * depth, y * depth, depth], -1)

    def points(self) -> Doubles:
        """(count, 3): the points that the first frame measured."""
        grid = self.grid()[:: self.sensor.stripe or 1]
        points: Doubles = grid[grid[..., 2] > 0]
        return points


def render_scan(
    population: Population,
    sensor: Sensor,
    seed: int,
    person: int,
    scan: int,
    *,
    frames: int | None = None,
    pose: float = 1.0,
    yaw: float | None = None,
    expression: str | None = None,
    cover: Cover | None = None,
    whole: bool = False,
) -> Rendering:
    """One scan of one person. Scan 0 is neutral and near frontal: the one to enrol.

    `pose` multiplies the spread of head angles. `yaw` and `expression` replace the drawn ones.
    `whole` gives full frames, as in a suite's files. Otherwise the frames are a window round the
    head, with the same person, pose and statistics but other noise, and come many times faster.
    """
    rng = np.random.default_rng([seed, person, scan + 1])
    drawn = "neutral" if scan == 0 else draw_expression(rng)
    sitter = member(population, seed, person, np.float64 if whole else np.float32)
    head = pose_head(sitter, rng, expression or drawn, may_wear_glasses=not sensor.sweeps)
    if cover:
        head = cover_mouth(head, cover, rng.spawn(1)[0])
    angles, nose = _draw_pose(sensor, FIRST_SCAN_POSE if scan == 0 else pose, rng)
    if yaw is not None:
        angles[0] = yaw
    burst = _capture(head, angles, nose, sensor, frames or sensor.frames, rng, whole)
    name = f"p{person:05d}/scan{scan:02d}"
    return Rendering(name, sensor, burst, expression or drawn, angles, nose)


def render_decoy(
    population: Population,
    sensor: Sensor,
    seed: int,
    kind: str,
    scan: int,
    *,
    frames: int | None = None,
    pose: float = 1.0,
    whole: bool = False,
) -> Rendering:
    """One scan of one of DECOYS. The options are those of `render_scan`."""
    rng = np.random.default_rng([seed, DECOYS.index(kind), scan, 1])
    decoy = pose_decoy(kind, population, rng)
    angles, nose = _draw_pose(sensor, pose, rng)
    burst = _capture(decoy, angles, nose, sensor, frames or sensor.frames, rng, whole)
    return Rendering(f"{kind}/scan{scan:02d}", sensor, burst, "", angles, nose)


def _draw_pose(sensor: Sensor, pose: float, rng: np.random.Generator) -> tuple[Doubles, Doubles]:
    angles = np.clip(rng.normal(size=3), -2.5, 2.5) * sensor.pose_sd * pose
    distance = rng.uniform(*sensor.distance)
    nose = np.array([rng.normal(0, 0.04 * distance), rng.normal(0, 0.015 * distance), distance])
    nose[:2] *= 0.4 if sensor.sweeps else 1
    return angles, nose


def _capture(
    head: Mesh | None,
    angles: Doubles,
    nose: Doubles,
    sensor: Sensor,
    count: int,
    rng: np.random.Generator,
    whole: bool,
) -> tuple[Frame, ...]:
    """Frames of a head on shoulders, which drifts a little from one to the next."""
    middle = nose + orientation(angles) @ HEAD_MIDDLE
    window = sensor.window() if whole else sensor.window(middle - HEAD_REACH, middle + HEAD_REACH)
    noise = Noise(rng) if whole else StockNoise(rng)
    wall = 0 if sensor.sweeps else rng.uniform(1100, 2500)
    if sensor.kind == "time-of-flight":
        wall += 300  # people stand further from it, and the wall must stay behind them
    pattern = noise.speckle(window.shape, sensor.grain)
    scale_error = 1 + rng.normal(0, 0.003) * bool(sensor.noise)
    # A sweep takes seconds, so a head that moves meanwhile comes out sheared.
    motion = rng.standard_t(4, 3) * 0.4 * bool(sensor.noise) if sensor.sweeps else None
    frames, place = [], nose
    for number in range(count):
        canvas, rotation = Canvas(window, wall), orientation(angles)
        if head:
            swept = head if motion is None else _sheared(head, motion @ rotation)
            canvas.draw(swept, rotation, place)
            canvas.draw_torso(nose)
        depth = scale_error * sense(canvas, sensor, pattern, noise)
        frames.append(Frame(depth, window.lens, number / FRAME_RATE))
        angles, place = angles + rng.normal(0, 0.5, 3), place + rng.normal(0, 1.2, 3)
    return tuple(frames)


def _sheared(head: Mesh, motion: Doubles) -> Mesh:
    return head.moved(np.outer(motion, np.sin(head.vertices[:, 1] / 45)).T)
