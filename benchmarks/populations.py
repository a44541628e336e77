"""The kinds of simulated people."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from terminal.capture.simulation.population import load_population
from terminal.capture.simulation.procedural import procedural_population as procedural

SHARED = Path(__file__).resolve().parents[2] / "shared"
HEAD_MODEL = SHARED / "data/ict-facekit/model.npz"


@cache
def head_model():
    if not HEAD_MODEL.is_file():
        raise SystemExit(f"skipped: ICT-FaceKit is not at {HEAD_MODEL}")
    return load_population(HEAD_MODEL)


def few_ways():
    """An unfamiliar mean face, and people who differ from it in only 14 ways."""
    return replace(head_model().warped(1, 1), warp=0.15, identity=head_model().identity[:14])


POPULATIONS = {
    "ict": head_model,
    "procedural": procedural,
    "warped": lambda: head_model().warped(1, 1),
    "narrow": lambda: head_model().narrowed(0.5, 1),
    "few-ways": few_ways,
}
