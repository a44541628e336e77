"""The two sources of simulated people."""

from functools import cache
from pathlib import Path

from terminal.capture.simulation.population import load_population
from terminal.capture.simulation.procedural import procedural_population as procedural

__all__ = ["HEAD_MODEL", "SHARED", "head_model", "procedural"]

SHARED = Path(__file__).resolve().parents[2] / "shared"
HEAD_MODEL = SHARED / "data/ict-facekit/model.npz"


@cache
def head_model():
    if not HEAD_MODEL.is_file():
        raise SystemExit(f"skipped: ICT-FaceKit is not at {HEAD_MODEL}")
    return load_population(HEAD_MODEL)
