"""A 3D face terminal. Each name here is imported on first use, so that commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from terminal.capture.replay import Hints, read_scan
    from terminal.engine.choices import Level, Method
    from terminal.engine.decision import Decision
    from terminal.engine.registration import Face, NoFaceError, register
    from terminal.evaluation.dataset import read_dataset, split
    from terminal.evaluation.summary import summarise
    from terminal.evaluation.trial import run_trial
    from terminal.gallery.gallery import Gallery
    from terminal.gallery.people import Consent, Person
    from terminal.gallery.recogniser import Recogniser, RefusedError, Result
    from terminal.scan import Cloud, Frame, InputError, Lens, Scan

_NAMES = {
    "capture.replay": "Hints read_scan",
    "engine.choices": "Level Method",
    "engine.decision": "Decision",
    "engine.registration": "Face NoFaceError register",
    "evaluation.dataset": "read_dataset split",
    "evaluation.summary": "summarise",
    "evaluation.trial": "run_trial",
    "gallery.gallery": "Gallery",
    "gallery.people": "Consent Person",
    "gallery.recogniser": "Recogniser RefusedError Result",
    "scan": "Cloud Frame InputError Lens Scan",
}
__all__ = [
    "Cloud", "Consent", "Decision", "Face", "Frame", "Gallery", "Hints", "InputError", "Lens",
    "Level", "Method", "NoFaceError", "Person", "Recogniser", "RefusedError", "Result", "Scan",
    "read_dataset", "read_scan", "register", "run_trial", "split", "summarise",
]  # fmt: skip


def __getattr__(name: str) -> object:
    for module, names in _NAMES.items():
        if name in names.split():
            return getattr(import_module(f"terminal.{module}"), name)
    raise AttributeError(f"module 'terminal' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
