"""From two shape codes to a score.

Both scores start as the log of a likelihood ratio: this member, or a stranger? If strangers are as
assumed, at most one in 10^s of them reaches a ratio of 10^s. Strangers are never quite as assumed,
and the clearer the scans, the more the ratio makes of the error. So each score is then marked
down, by constants set to keep that promise on populations that the model was not fitted on.
`python -m benchmarks.strangers` checks it.
"""

import math
from dataclasses import dataclass

import numpy as np

from terminal.engine.code import USUAL, Code
from terminal.engine.evidence import plausibility, remoteness
from terminal.engine.model import PERSONAL, ShapeModel
from terminal.engine.site import ALIKE, Site
from terminal.scan import Doubles

STILLEST = 0.25  # of a code's spread; a stranger on a still day must not pass for a member

ALONE_BONUS, ALONE_DOUBT = 1.1, 0.05
# Above 3 the look-alikes' tail is long. Below 2 this score ranks people worse than the other.
ALONE_RATIOS, ALONE_SCORES = (-98, 2, 3, 103), (-398, 2, 3, 43)

SITE_BONUS = 1.3
PLAIN_CLARITY, CLEAR_DOUBT = 14.5, 0.38
VARIETIES, ALIKE_DOUBTS = (0.47, 0.61), (0.42, 0.0)
CLEAR_HALVED_AT, ALIKE_HALVED_AT = 120, 1000  # people at the site
MOST_RARITY = 4.0  # one stranger in 10^4 is taken to share whatever is unusual about a member
USUAL_FACES = (0.9, 1.2), (3.0, 0.0)  # by their remoteness, how much more the others are allowed
KNOWN_AT = 100  # people, at which half of that is granted
# The constants were set at the standard level. Past it, false matches thin out this slowly.
MEASURED, LONG_TAIL = 3.3, 0.3


@dataclass(frozen=True, eq=False)
class _Pair:
    """What both scores start from."""

    probe: Code
    member: Code
    gap: Doubles
    spread: Doubles
    """Of the gap, if they are one person."""
    as_one: float
    """The gap's plausibility, if so."""
    clarity: float


def score(probe: Code, member: Code, person: int, site: Site, model: ShapeModel) -> float:
    """The better of the two."""
    gap, spread = probe.weights - member.weights, USUAL * (probe.spread + member.spread)
    pair = _Pair(
        probe, member, gap, spread, plausibility(gap, spread), _clarity(probe, member, model)
    )
    return max(_alone(pair, model), _at_site(pair, person, site, model))


def _clarity(probe: Code, member: Code, model: ShapeModel) -> float:
    """How much two scans can tell, in powers of ten: 9 on a D435, and 26 on a laser scanner."""
    noise = np.diag(probe.spread) + np.diag(member.spread)
    return float(np.log10(1 + 2 * model.between[:PERSONAL] / noise).sum() / 2)


def _alone(pair: _Pair, model: ShapeModel) -> float:
    """Assumes that every stranger resembles the member, so it holds in a gallery of one."""
    probe, member = pair.probe, pair.member
    apart = np.diag(2 * ALIKE * model.between[:PERSONAL])
    stranger = plausibility(pair.gap, STILLEST * probe.spread + USUAL * member.spread + apart)
    ratio = pair.as_one - stranger
    ratio += ALONE_BONUS - ALONE_DOUBT * pair.clarity
    return float(np.interp(ratio, ALONE_RATIOS, ALONE_SCORES))


def _at_site(pair: _Pair, person: int, site: Site, model: ShapeModel) -> float:
    """Assumes that strangers are like the other members, or like the model's people."""
    probe, member = pair.probe, pair.member
    between, noise = site.spread_without(person), USUAL * member.spread
    # The member's true face is likelier to lie on the site's side of their template.
    pull = np.linalg.solve(noise + between, noise).T
    expected = member.weights - pull @ (member.weights - site.mean)
    error = noise - pull @ noise * (1 - 1 / site.people)
    same = plausibility(probe.weights - expected, USUAL * probe.spread + error)

    local, offset = between + (between + noise) / site.people, probe.weights - site.mean
    stranger = max(
        plausibility(offset, STILLEST * probe.spread + local),
        plausibility(offset, USUAL * probe.spread + local),
        plausibility(probe.weights, USUAL * probe.spread + np.diag(model.between[:PERSONAL])),
    )
    ratio = same - stranger + SITE_BONUS - _doubt(pair.clarity, site)

    # Rare faces are rare in the same ways, so two of them must also be close to each other.
    closeness = pair.as_one - plausibility(pair.gap, pair.spread + 2 * between)
    usual = np.interp(remoteness(member.weights - site.mean, noise + between), *USUAL_FACES)
    ratio = min(ratio, closeness + MOST_RARITY + usual * site.people / (site.people + KNOWN_AT))

    measured = MEASURED + math.log10(site.people)
    return float(min(ratio, measured + LONG_TAIL * (ratio - measured)))


def _doubt(clearness: float, site: Site) -> float:
    """People who are alike may also differ in few ways, which a small gallery cannot show."""
    alike = clearness * np.interp(site.variety, VARIETIES, ALIKE_DOUBTS)
    clear = CLEAR_DOUBT * max(clearness - PLAIN_CLARITY, 0)
    people = site.people
    return float(alike / (1 + people / ALIKE_HALVED_AT) + clear / (1 + people / CLEAR_HALVED_AT))
