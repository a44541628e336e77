"""The report's plots."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from terminal.evaluation.portrait import BLUE, ORANGE
from terminal.evaluation.roc import FARS
from terminal.evaluation.summary import Summary

PERCENT = FuncFormatter(lambda fraction, _: f"{100 * fraction:.6g}%")


def plots(summary: Summary) -> dict[str, Figure]:
    """Those that the data allow, by caption."""
    figures = {}
    if summary.pairs.measurable(0.1):
        figures["ROC, down to one false accept, with 95% intervals"] = _roc(summary)
    if summary.rank1.value is not None:
        figures["CMC, with its 95% interval"] = _cmc(summary)
    if summary.trial.compared.any():
        figures["Scores of the pairs on the shortlist"] = _scores(summary)
    return figures


def _axes(xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(4.6, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel=xlabel, ylabel=ylabel)
    axes.grid(alpha=0.3)
    return figure, axes


def _roc(summary: Summary) -> Figure:
    figure, axes = _axes("False accept rate", "Verification rate")
    roc, least = summary.pairs.roc, 1 / len(summary.pairs.impostor)
    fars = np.append(least, roc.far[roc.far > least])
    axes.semilogx(
        fars,
        np.append(roc.vr_at(least), roc.vr[roc.far > least]),
        color=BLUE,
        drawstyle="steps-post",
    )
    for far, rate in summary.vr_at_far.items():
        if rate.value is not None:
            reach = [[rate.value - rate.low], [rate.high - rate.value]]
            axes.errorbar(FARS[far], rate.value, reach, fmt="o", color=BLUE, capsize=3, ms=4)
    axes.xaxis.set_major_formatter(PERCENT)
    _up_to_all(axes)
    return figure


def _cmc(summary: Summary) -> Figure:
    figure, axes = _axes("Rank", "Identification rate")
    ranks = np.arange(1, len(summary.cmc) + 1)
    values, lows, highs = np.array([(rate.value, rate.low, rate.high) for rate in summary.cmc]).T
    axes.fill_between(ranks, lows, highs, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(ranks, values, "o-", color=BLUE, ms=3)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _up_to_all(axes)
    return figure


def _scores(summary: Summary) -> Figure:
    figure, axes = _axes("Score", "Pairs")
    trial = summary.trial
    scores, impostor = trial.scores[trial.compared], trial.impostors[trial.compared]
    low = min(float(np.quantile(scores, 0.01)), trial.thresholds.reject)
    edges = np.linspace(low, max(scores.max(), trial.thresholds.accept), 60).tolist()
    for label, colour, chosen in (("impostor", ORANGE, impostor), ("genuine", BLUE, ~impostor)):
        axes.hist(scores[chosen].clip(low), edges, color=colour, alpha=0.6, label=label)
    axes.axvline(trial.thresholds.accept, color="black", linewidth=1, label="accept")
    axes.axvline(trial.thresholds.reject, color="black", linewidth=1, ls=":", label="reject")
    axes.set_yscale("log")
    axes.legend(fontsize="small")
    return figure


def _up_to_all(axes: Axes) -> None:
    low = max(min(axes.get_ylim()[0], 0.99), -0.02)
    axes.set_ylim(low, 1 + 0.03 * (1 - low))
    axes.yaxis.set_major_formatter(PERCENT)
