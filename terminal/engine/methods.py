"""The three methods, by name."""

from typing import Any

from terminal.engine.cascade import Cascade
from terminal.engine.choices import VARIANTS, Method
from terminal.engine.matching import Matcher, Roster
from terminal.engine.model import ShapeModel
from terminal.scan import InputError


def matcher_for(
    method: Method, model: ShapeModel, roster: Roster, variant: str | None = None
) -> Matcher[Any]:
    """The papers' modules are imported here, so that the default method never waits for them."""
    method = Method(method)
    variant = variant_named(method, variant)
    if variant is None:
        return Cascade(model, roster)
    if method is Method.PROFILE_ICP:
        from terminal.engine.papers.profile_icp import ProfileIcp

        return ProfileIcp(roster, variant)
    from terminal.engine.papers.anneal_sim import AnnealSim

    return AnnealSim(roster, variant)


def variant_named(method: Method, name: str | None) -> str | None:
    """As VARIANTS spells it, whatever the case, spacing or order of a sum. None is the default."""
    names = VARIANTS[method]
    if name is None:
        return names[0] if names else None
    terms = sorted(term.strip() for term in name.lower().split("+"))
    for known in names:
        if terms == sorted(known.split("+")):
            return known
    remedy = f"choose from {', '.join(names)}" if names else "only the papers' methods have them"
    raise InputError(f"{method} has no variant {name!r}: {remedy}")
