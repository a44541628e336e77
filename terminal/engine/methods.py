"""The three methods, by name."""

from typing import Any

from terminal.engine.cascade import Cascade
from terminal.engine.choices import Method
from terminal.engine.matching import Matcher, Roster
from terminal.engine.model import ShapeModel


def matcher_for(method: Method, model: ShapeModel, roster: Roster) -> Matcher[Any]:
    return Cascade(model, roster)
