"""A population is a morphable model of the head. A person is one draw from it."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from terminal.capture.simulation.fields import Precision, Reals, folded, ripples
from terminal.capture.simulation.meshes import Triangles
from terminal.capture.simulation.regions import Regions, find_regions
from terminal.scan import Floats, InputError, Mask

# Wavelength and RMS on each axis, in mm. At a warp of 1 these part people about as far as a model.
WARP_SCALES = ((220, 2.0), (110, 1.0), (55, 0.45), (25, 0.15))
ASYMMETRY = 0.2  # of a warp: real faces are far more symmetric than not
MEAN_SHIFT = 1.3  # a warped population's mean moves by this many of its people's warps
LARGEST_MODEL = 2**30  # bytes, unpacked; ICT-FaceKit takes 20 MB
FRINGE_BEARD_GLASSES = (0.2, 0.12, 0.2)  # the share of people with each
_BAD_MODEL = (ValueError, LookupError, TypeError, EOFError, MemoryError, BadZipFile, zlib.error)


@dataclass(frozen=True, eq=False)
class Population:
    mean: Floats
    """(vertices, 3)."""
    triangles: Triangles
    identity: Floats
    """(modes, vertices, 3), added to the mean with standard normal weights."""
    expression: Floats
    """(modes, vertices, 3), added to the mean with weights from 0 to 1."""
    expression_names: tuple[str, ...]
    skin: Mask
    lashes: Mask
    nose_tip: int
    nose_bridge: int
    eyes: tuple[list[int], list[int]]
    """The vertices round each eye."""
    warp: float = 0.0
    """The strength of each person's own smooth deformation, which no mode explains."""

    @cached_property
    def regions(self) -> Regions:
        return find_regions(self.mean - self.mean[self.nose_tip], self.skin)

    def narrowed(self, spread: float, family: int = 0) -> "Population":
        """Descendants of one random ancestor, who differ `spread` (0 to 1) times as much."""
        weights = np.random.default_rng([family, 1]).normal(size=len(self.identity))
        ancestor = np.tensordot(weights.astype(np.float32), self.identity, 1)
        return replace(
            self,
            mean=self.mean + np.float32(np.sqrt(1 - spread**2)) * ancestor,
            identity=self.identity * np.float32(spread),
            warp=self.warp * spread,
        )

    def warped(self, strength: float = 1.0, family: int = 0) -> "Population":
        """Faces outside the model: the mean is bent once, then each person in their own way."""
        shift = MEAN_SHIFT * strength * _deformation(self.mean, np.random.default_rng([family, 2]))
        return replace(self, mean=(self.mean + shift).astype(np.float32), warp=strength)

    def flattened(self, share: float = 0.5) -> "Population":
        """Shallower eye sockets and lower noses, common in life and rare in the models."""
        filling = _filling(self.mean - self.mean[self.nose_tip])
        identity = np.concatenate([self.identity, 0.15 * filling[None]])
        return replace(self, mean=self.mean + np.float32(share) * filling, identity=identity)


@dataclass(frozen=True, eq=False)
class Person:
    """What stays the same from day to day."""

    population: Population
    shape: Reals
    """(vertices, 3), bald and with no expression. Heads are posed at this array's precision."""
    has_fringe: bool
    has_beard: bool
    has_glasses: bool


def draw_person(population: Population, rng: np.random.Generator, precision: Precision) -> Person:
    weights: Reals = rng.normal(size=len(population.identity)).astype(precision)
    shape = population.mean + np.tensordot(weights, population.identity, 1)
    fringe, beard, glasses = (rng.random(3) < FRINGE_BEARD_GLASSES).tolist()
    if population.warp:
        shape += population.warp * _deformation(population.mean, rng)
    return Person(population, shape, fringe, beard, glasses)


@lru_cache(maxsize=8)
def member(population: Population, seed: int, number: int, precision: Precision) -> Person:
    """The same person for the same seed and number, whatever the sensor."""
    return draw_person(population, np.random.default_rng([seed, number, 0]), precision)


def _deformation(points: Floats, rng: np.random.Generator) -> Reals:
    """(count, 3) smooth random displacements, nearly the same on the left as on the right."""

    def field(where: Reals, wavelength: float, rms: float) -> Reals:
        amplitudes = rng.normal(0, rms, (10, 3)).astype(np.float32)
        return ripples(where, rng, wavelength, 10).T @ amplitudes

    half = folded(points)
    moves = np.add.reduce([field(half, *scale) for scale in WARP_SCALES])
    moves[:, 0] *= np.tanh(points[:, 0] / 25)
    lopsided: Reals = moves + ASYMMETRY * field(points, *WARP_SCALES[1])
    return lopsided


def _filling(points: Floats) -> Floats:
    """(count, 3): the moves along z that would smooth away a face's relief. 0 is its nose tip."""
    from scipy.ndimage import distance_transform_edt, gaussian_filter, map_coordinates

    places = (points[:, :2].T / 3 + 50).clip(0, 100)  # on a grid of 3 mm
    front = np.full((101, 101), -np.inf)
    np.maximum.at(front, tuple(np.rint(places).astype(int)), points[:, 2])
    _, nearest = distance_transform_edt(front < -75, return_indices=True)
    relief = front[tuple(nearest)]
    relief = gaussian_filter(relief, 1) - gaussian_filter(relief, 5)
    relief -= gaussian_filter(relief, 10)  # or the whole face would sink
    moves = np.zeros_like(points)
    moves[:, 2] = -map_coordinates(relief, places, order=1) * np.clip(points[:, 2] / 30 + 3, 0, 1)
    return moves


def load_population(path: Path) -> Population:
    """The population in a head-model file, laid out as docs/simulator.md describes."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if sum(entry.file_size for entry in ZipFile(file).infolist()) > LARGEST_MODEL:
                raise ValueError("it unpacks to more than 1 GiB")
            part, marks = stored["part"], stored["landmarks"].tolist()
            population = Population(
                mean=stored["mean"].astype(np.float32),
                triangles=stored["triangles"].astype(np.uint32, order="C"),
                identity=stored["identity"].astype(np.float32),
                expression=stored["expression"].astype(np.float32),
                expression_names=tuple(map(str, stored["expression_names"])),
                skin=part <= 1,
                lashes=part == 5,
                nose_tip=marks[30],
                nose_bridge=marks[27],
                eyes=(marks[36:42], marks[42:48]),
            )
        _check(population, marks)
    except _BAD_MODEL as error:
        raise InputError(
            f"{path}: not a head model ({error}); give an .npz in the layout of docs/simulator.md"
        ) from error
    return population


def _check(model: Population, marks: list[int]) -> None:
    """The kernels trust these shapes and vertex numbers."""
    count = len(model.mean)
    shapes = {model.mean.shape, model.identity.shape[1:], model.expression.shape[1:]}
    if shapes != {(count, 3)} or model.skin.shape != (count,):
        raise ValueError("its arrays differ in their vertices")
    if model.triangles.shape[1:] != (3,) or model.triangles.max() >= count:
        raise ValueError("its triangles do not fit its vertices")
    if len(marks) != 68 or not all(isinstance(m, int) and 0 <= m < count for m in marks):
        raise ValueError("its landmarks are not 68 vertex numbers")
    if len(model.expression_names) != len(model.expression):
        raise ValueError("its expressions and their names differ in number")
    if not all(np.isfinite(a).all() for a in (model.mean, model.identity, model.expression)):
        raise ValueError("it holds numbers that are not finite")
    if not 100 < np.ptp(model.mean[:, 1]) < 1000:
        raise ValueError("it is not the size of a head in millimetres")
