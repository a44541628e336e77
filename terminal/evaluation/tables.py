"""A summary in words for a person, and in fields for a script."""

from typing import Any

from terminal.evaluation.rates import Rate
from terminal.evaluation.roc import FARS
from terminal.evaluation.summary import HEADLINE_FAR, Summary

GROUP_HEADINGS = ("probes", "rank-1", f"verified at {FARS[HEADLINE_FAR]:.1%} FAR", "let in")


def headlines(summary: Summary) -> dict[str, str]:
    trial, pairs = summary.trial, summary.pairs
    strangers = "members, each left out of the gallery" if summary.left_out else "strangers"
    left = "nothing" if summary.shortlist_share is None else f"{summary.shortlist_share:.1%}"
    stages = ", ".join(f"{stage} {ms:.1f}" for stage, ms in trial.ms.items())
    return {
        "Method": f"{trial.method}" + (f", variant {trial.variant}" if trial.variant else ""),
        "People": f"{_people(summary):,}, of whom {trial.failed_to_enroll:,} failed to enrol",
        "Probes": f"{len(trial.probes):,}, of which {(~trial.acquired).sum():,} failed to acquire",
        "Pairs": f"{len(pairs.genuine):,} genuine, {len(pairs.impostor):,} impostor",
        "Rank-1": str(summary.rank1),
        "Equal error rate": str(summary.eer),
        **{
            f"Verified at {100 * FARS[far]:g}% FAR": str(rate)
            for far, rate in summary.vr_at_far.items()
        },
        "Level": f"{trial.level}, which here accepts a score of {trial.thresholds.accept:.2f}",
        "Members let in (TPIR)": str(summary.tpir),
        "Members taken for another": str(summary.misidentified),
        "Strangers let in (FPIR)": (
            f"{summary.fpir}, in {summary.stranger_searches:,} searches by {strangers}"
        ),
        "Shortlist leaves": f"{left} of the gallery",
        "Shortlist keeps the match": str(summary.shortlist_keeps),
        "Processor time a probe": f"{sum(trial.ms.values()):.1f} ms: {stages or 'none searched'}",
    }


def group_rows(summary: Summary) -> dict[str, list[tuple[str, ...]]]:
    """For each heading, rows of a group's label and then GROUP_HEADINGS."""
    return {
        heading: [
            (label, f"{group.probes:,}", str(group.rank1), str(group.vr), str(group.tpir))
            for label, group in groups.items()
        ]
        for heading, groups in summary.breakdown.items()
    }


def fields(summary: Summary) -> dict[str, Any]:
    """A rate that cannot be measured is null. `intervals` has the same keys as the rates."""
    trial = summary.trial
    names = ("rank1", "eer", "tpir", "fpir", "misidentified", "shortlist_keeps")
    return {
        "method": trial.method,
        "variant": trial.variant,
        "level": trial.level,
        "threshold": trial.thresholds.accept,
        "people": _people(summary),
        "probes": len(trial.probes),
        "failed_to_enroll": trial.failed_to_enroll,
        "failed_to_acquire": int((~trial.acquired).sum()),
        "genuine_pairs": len(summary.pairs.genuine),
        "impostor_pairs": len(summary.pairs.impostor),
        **_rates({name: getattr(summary, name) for name in names}, summary.vr_at_far),
        "stranger_searches": summary.stranger_searches,
        "left_out": summary.left_out,
        "cmc": [rate.value for rate in summary.cmc],
        "shortlist_share": summary.shortlist_share,
        "ms": {stage: round(ms, 2) for stage, ms in trial.ms.items()},
        "breakdown": {
            heading: {
                label: {"probes": group.probes}
                | _rates({"rank1": group.rank1, "tpir": group.tpir}, {HEADLINE_FAR: group.vr})
                for label, group in groups.items()
            }
            for heading, groups in summary.breakdown.items()
        },
        "failures": [
            {"scan": str(failure.entry.path), "stage": failure.stage, "reason": failure.reason}
            for failure in trial.failures
        ],
    }


def _people(summary: Summary) -> int:
    return len(summary.trial.enrolled) + summary.trial.failed_to_enroll


def _rates(rates: dict[str, Rate], vr_at_far: dict[str, Rate]) -> dict[str, Any]:
    return {
        **{name: rate.value for name, rate in rates.items()},
        "vr_at_far": {far: rate.value for far, rate in vr_at_far.items()},
        "intervals": {
            **{name: [rate.low, rate.high] for name, rate in rates.items()},
            "vr_at_far": {far: [rate.low, rate.high] for far, rate in vr_at_far.items()},
        },
    }
