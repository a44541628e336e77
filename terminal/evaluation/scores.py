"""A trial's raw scores, for other tools."""

import csv
from typing import TextIO

import numpy as np

from terminal.evaluation.roc import Pairs
from terminal.evaluation.trial import FAILED_TO_ENROL, Trial
from terminal.gallery.export import inert


def write_csv(trial: Trial, file: TextIO) -> None:
    """A row for each pair. A failure has a row for its genuine pair alone, with no score."""
    writer = csv.writer(file)
    writer.writerow(["probe", "probe_subject", "gallery_subject", "genuine", "status", "score"])
    subjects = [inert(entry.subject) for entry in trial.enrolled]
    for row, (probe, mate) in enumerate(zip(trial.probes, trial.mates.tolist(), strict=True)):
        path, subject = inert(str(probe.path)), inert(probe.subject)
        if trial.members[row] and (mate == FAILED_TO_ENROL or not trial.acquired[row]):
            status = "failed_to_enroll" if mate == FAILED_TO_ENROL else "failed_to_acquire"
            writer.writerow([path, subject, subject, 1, status, ""])
        if trial.acquired[row]:
            statuses = np.where(trial.compared[row], "compared", "off_shortlist").tolist()
            writer.writerows(
                [
                    path,
                    subject,
                    subjects[column],
                    int(column == mate),
                    statuses[column],
                    f"{score:.9g}",
                ]
                for column, score in enumerate(trial.scores[row].tolist())
            )


def write_bob(pairs: Pairs, file: TextIO) -> None:
    """bob.measure's two columns: 1 for genuine or -1 for impostor, then the score.

    A failure scores below everything else. As NaN, bob would leave it out of the rates.
    """
    found = np.isfinite(pairs.genuine)
    lowest = min(pairs.genuine[found].min(initial=0), pairs.impostor.min(initial=0))
    genuine = np.where(found, pairs.genuine, np.floor(lowest) - 1)
    for label, scores in ((1, genuine), (-1, pairs.impostor)):
        file.writelines(f"{label} {score:.9g}\n" for score in scores)
