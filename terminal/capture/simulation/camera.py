"""A depth camera at a simulated door, which films a script."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np

from terminal.capture.simulation.acts import Act, Stance, Visitor
from terminal.capture.simulation.decoys import pose_decoy
from terminal.capture.simulation.heads import cover_mouth, pose_head
from terminal.capture.simulation.meshes import Mesh
from terminal.capture.simulation.population import Population, member
from terminal.capture.simulation.procedural import procedural_population
from terminal.capture.simulation.raster import TO_CAMERA, orientation
from terminal.capture.simulation.room import Figure, Room
from terminal.capture.simulation.sensors import SENSORS, Sensor
from terminal.scan import FRAME_RATE, Doubles, Frame

WALK = 36  # frames, to come from the edge of the view to the camera, or to go back
NECK_TO_NOSE = np.array([0.0, 40.0, 110.0])  # in the head's axes: a head turns on its neck
# Yaw, pitch, roll, x, y and z of someone who is trying to stand still
SWAY = np.array([2.0, 1.5, 1.0, 5.0, 3.0, 6.0])
SWAY_PERIODS = (1.5, 4.0)  # seconds


class SimulatedCamera:
    """Gives frames as fast as they are taken, stamped at 30 a second.

    When the script runs out it films the acts of `idle`, and when those run out it ends. The same
    script and seed give the same frames. `play` and `dismiss` may be called from any thread.
    """

    name = "simulated"
    live = False

    def __init__(
        self,
        script: Iterable[Act] = (),
        *,
        idle: Iterable[Act] = (),
        population: Population | None = None,
        sensor: Sensor = SENSORS["d435"],
        seed: int = 0,
    ) -> None:
        self.population, self.sensor, self.seed = (
            population or procedural_population(),
            sensor,
            seed,
        )
        self.act: Act | None = None
        """What the latest frame belongs to."""
        self.figures: list[Figure] = []
        """The truth about the latest frame."""
        self._script, self._idle = deque(script), iter(idle)
        self._dismissed = threading.Event()
        self._rng = np.random.default_rng([seed, 3, 0, 2])
        self._numbers = count()

    def play(self, *acts: Act) -> None:
        """Add to the end of the script."""
        self._script.extend(acts)

    def dismiss(self) -> None:
        """Whoever is at the camera leaves now."""
        self._dismissed.set()

    def frames(self) -> Iterator[Frame]:
        room, lens = Room(self.sensor, self._rng), self.sensor.window().lens
        while act := (self._script.popleft() if self._script else next(self._idle, None)):
            self._dismissed.clear()
            self.act = act
            for figures in self._stage(act):
                self.figures = figures
                yield Frame(room.look(figures), lens, next(self._numbers) / FRAME_RATE)

    def _stage(self, act: Act) -> Iterator[list[Figure]]:
        """The figures in each frame of an act."""
        dress = cache(self._dress)
        periods, phases = self._rng.uniform(*SWAY_PERIODS, 6), self._rng.random(6)
        for number, (since_arriving, away) in enumerate(self._moments(act)):
            sway = SWAY * np.sin(2 * np.pi * (number / FRAME_RATE / periods + phases))
            yield [
                Figure(mesh, *self._place(stance, sway * (-1) ** i, away))
                for i, stance in enumerate(act.cast(since_arriving))
                if (mesh := dress(stance.subject))
            ]

    def _moments(self, act: Act) -> Iterator[tuple[float, float]]:
        """For each frame: the seconds since arriving, and the walk, from -1 through 0 to 1."""
        steps = range(WALK if act.walks else 0)
        yield from ((0.0, step / WALK - 1) for step in steps)
        stayed = 0
        while stayed / FRAME_RATE < act.seconds and not self._dismissed.is_set():
            yield stayed / FRAME_RATE, 0.0
            stayed += 1
        yield from ((stayed / FRAME_RATE, (step + 1) / WALK) for step in steps)

    def _place(self, stance: Stance, sway: Doubles, away: float) -> tuple[Doubles, Doubles]:
        """The angles and the nose. People come in from the left, and turn to leave on the right."""
        near, far = self.sensor.distance
        gone = math.sin(math.pi / 2 * away) ** 2
        walk = np.array([1700 * away**3, 8 * math.sin(2 * math.pi * away) ** 2, 900 * gone])
        turn = 100 * math.sin(math.pi / 2 * away) if away > 0 else 30 * gone
        angles = stance.angles + sway[:3] + (turn, 0, 0)
        nose = walk + stance.offset + sway[3:] + (0, 0, near + 0.2 * (far - near))
        return angles, nose + (orientation(angles) - TO_CAMERA) @ NECK_TO_NOSE

    def _dress(self, subject: Visitor | str) -> Mesh | None:
        """Each act is another day, with another haircut."""
        if isinstance(subject, str):
            return pose_decoy(subject, self.population, self._rng)
        person = member(self.population, self.seed, subject.number, np.float32)
        head = pose_head(person, self._rng, subject.expression, may_wear_glasses=True)
        return cover_mouth(head, subject.cover, self._rng) if subject.cover else head


@dataclass(frozen=True)
class Paced:
    """A simulated camera that gives no frame before its time, for someone to watch."""

    camera: SimulatedCamera
    name = SimulatedCamera.name
    live = False

    def frames(self) -> Iterator[Frame]:
        due = 0.0
        for frame in self.camera.frames():
            now = time.monotonic()
            due = max(due + 1 / FRAME_RATE, now)
            time.sleep(due - now)
            yield frame
