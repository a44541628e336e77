"""The shape model: how faces differ between people, and from day to day."""

import hashlib
import zipfile
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from terminal.engine.surface import COLUMNS, ROWS
from terminal.scan import Doubles, Floats, InputError, Mask

SHIPPED = Path(__file__).with_name("model.npz")
VERSION = 1  # of the file, and of how a code is derived with it
LARGEST = 64 << 20  # bytes unzipped, some twenty times the shipped model
PERSONAL = 96  # the weights kept; the rest say more about the day than about the person
GRID = (ROWS // 2, COLUMNS // 2)  # the model works on 3 mm patches of 2 x 2 cells


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """A face is `mean + weights @ basis`. From day to day each weight has unit variance."""

    patches: Mask
    """GRID: the patches modelled. The arrays below list them in order."""
    mean: Floats
    """(patches,): mm behind the average face."""
    basis: Floats
    """(modes, patches): mm for one unit of each weight, the most personal first."""
    between: Doubles
    """(modes,): each weight's variance between people."""
    leftover: Floats
    """(patches,): mm², the variance of what the basis cannot draw."""
    coarse: Floats
    """(few, patches): the largest modes at one standard deviation, too stiff to draw a fringe."""
    coarse_leftover: Floats
    credit: str

    @cached_property
    def key(self) -> str:
        """Changes whenever stored codes must be made again."""
        digest = hashlib.sha256(str(VERSION).encode())
        for part in (self.mean, self.between, self.leftover, self.basis[0]):
            digest.update(part.tobytes())
        return digest.hexdigest()[:16]

    @cached_property
    def parity(self) -> Doubles:
        """(PERSONAL,): -1 for each weight that a mirror negates, and 1 for the rest."""
        modes = self.basis[:PERSONAL]
        return np.where((modes * modes[:, twins(self.patches)]).sum(axis=1) < 0, -1.0, 1.0)

    def save(self, file: BinaryIO) -> None:
        parts = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez_compressed(file, version=VERSION, **parts)


def twins(patches: Mask) -> NDArray[np.intp]:
    """For each patch, the place in the list of its twin across the face."""
    return np.asarray((np.cumsum(patches).reshape(patches.shape) - 1)[:, ::-1][patches])


def load_model(path: Path | str | None = None) -> ShapeModel:
    """A file that `faceterm train` wrote, or by default the shipped model."""
    path = Path(path or SHIPPED)
    try:
        return _load(path.resolve(), path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a shape model that this version can use") from error


@lru_cache(2)
def _load(path: Path, _modified: int) -> ShapeModel:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST:
            raise ValueError("too large")
    with np.load(path, allow_pickle=False) as stored:
        if stored["version"] != VERSION:
            raise ValueError("another version")
        names = ("mean", "basis", "leftover", "coarse", "coarse_leftover")
        arrays = {name: stored[name].astype(np.float32) for name in names}
        patches, between = stored["patches"].astype(bool), stored["between"].astype(np.float64)
        model = ShapeModel(patches, between=between, credit=str(stored["credit"]), **arrays)
    sound = all(np.isfinite(a).all() and a.shape[-1] == patches.sum() for a in arrays.values())
    variances = np.concatenate([between, model.leftover, model.coarse_leftover])
    shaped = patches.shape == GRID and len(model.basis) == len(between) >= PERSONAL
    if not (sound and shaped and np.isfinite(variances).all() and variances.min() > 0):
        raise ValueError("inconsistent")
    return model
