"""What a trial shows. A scan that failed to enrol or to acquire is an error in every rate."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terminal.engine.decision import Decision, Thresholds, decide, thresholds_for
from terminal.evaluation.breakdown import groups
from terminal.evaluation.rates import TOO_FEW, Rate, share
from terminal.evaluation.roc import FARS, Pairs
from terminal.evaluation.trial import Trial
from terminal.scan import Doubles, Mask

RANKS = 20  # of the CMC
HEADLINE_FAR = "0.001"


@dataclass(frozen=True)
class Group:
    probes: int
    rank1: Rate
    vr: Rate
    """At the threshold that gives the whole trial HEADLINE_FAR."""
    tpir: Rate


@dataclass(frozen=True, eq=False)
class Summary:
    trial: Trial
    pairs: Pairs
    cmc: list[Rate]
    """From rank 1."""
    eer: Rate
    vr_at_far: dict[str, Rate]
    tpir: Rate
    misidentified: Rate
    """Members who were accepted as someone else."""
    fpir: Rate
    stranger_searches: int
    left_out: bool
    """Whether members stood in for strangers, each with their own person left out."""
    shortlist_share: float | None
    shortlist_keeps: Rate
    breakdown: dict[str, dict[str, Group]]

    @property
    def rank1(self) -> Rate:
        return self.cmc[0]


def summarise(trial: Trial) -> Summary:
    members, people = trial.members, trial.people
    pairs, ranks = Pairs(trial), _ranks(trial)[members]
    eer, vr_at_far = pairs.rates()
    right, wrong = (accepts[members] for accepts in accepted(trial, trial.thresholds))
    far = FARS[HEADLINE_FAR]
    verified = pairs.verified(far) if pairs.measurable(far) else None
    whose = people[members]

    def group(chosen: Mask) -> Group:
        rates = (
            TOO_FEW if hits is None else share(hits[chosen], whose[chosen])
            for hits in (ranks == 1, verified, right)
        )
        return Group(int(chosen.sum()), *rates)

    usable = trial.acquired & (trial.templates_of_others > 0)
    left_out = not (usable & ~members).any()
    searches = np.flatnonzero(usable if left_out else usable & ~members)
    sizes = trial.templates_of_others[searches].tolist()
    false_accepts = [
        _accepts(trial.rivals[row], thresholds_for(trial.level, size))
        for row, size in zip(searches, sizes, strict=True)
    ]
    mated = np.flatnonzero(trial.acquired & (trial.mates >= 0))
    compared = trial.compared[trial.acquired]
    columns = [probe.columns for probe, member in zip(trial.probes, members, strict=True) if member]
    return Summary(
        trial=trial,
        pairs=pairs,
        cmc=[share(ranks <= k + 1, whose) for k in range(min(RANKS, len(trial.enrolled)) or 1)],
        eer=eer,
        vr_at_far=vr_at_far,
        tpir=share(right, whose),
        misidentified=share(wrong, whose).as_error(len(wrong)),
        fpir=share(np.array(false_accepts, bool), people[searches]).as_error(len(searches)),
        stranger_searches=len(searches),
        left_out=left_out,
        shortlist_share=float(compared.mean()) if compared.size else None,
        shortlist_keeps=share(trial.compared[mated, trial.mates[mated]], people[mated]),
        breakdown={
            heading: {label: group(chosen) for label, chosen in parts.items()}
            for heading, parts in groups(columns).items()
        },
    )


def _ranks(trial: Trial) -> Doubles:
    """(probes,): the place of the probe's own person, from 1, or inf. A tie counts against."""
    genuine = trial.genuine
    return np.where(np.isfinite(genuine), (trial.scores >= genuine[:, None]).sum(axis=1), np.inf)


def accepted(trial: Trial, thresholds: Thresholds) -> tuple[Mask, Mask]:
    """(probes,) twice: who `identify` would accept as themselves, and as someone else."""
    names: NDArray[np.intp] = np.full(len(trial.probes), -1)
    for row, (scores, compared) in enumerate(zip(trial.scores, trial.compared, strict=True)):
        if _accepts(np.sort(scores[compared].astype(float))[:-3:-1], thresholds):
            names[row] = scores.argmax()
    return (names >= 0) & (names == trial.mates), (names >= 0) & (names != trial.mates)


def _accepts(best_first: Doubles, thresholds: Thresholds) -> bool:
    return decide(best_first.tolist(), thresholds)[0] is Decision.ACCEPT
