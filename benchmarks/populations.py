"""The two sources of simulated people."""

from functools import cache
from pathlib import Path

from terminal.capture.simulation.population import load_population
from terminal.capture.simulation.procedural import procedural_population as procedural

__all__ = ["SHARED", "head_model", "procedural"]

SHARED = Path(__file__).resolve().parents[2] / "shared"


@cache
def head_model():
    path = SHARED / "data/ict-facekit/model.npz"
    if not path.is_file():
        raise SystemExit(f"skipped: ICT-FaceKit is not at {path}")
    return load_population(path)
