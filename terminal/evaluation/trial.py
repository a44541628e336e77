"""A trial: enrol some scans in a throwaway gallery, and search it with each of the others."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from terminal.capture.replay import NO_HINTS, Hints
from terminal.engine.choices import Level, Method
from terminal.engine.decision import Thresholds, thresholds_for
from terminal.engine.matching import Matcher, Roster, Rows
from terminal.engine.methods import matcher_for, variant_named
from terminal.engine.model import ShapeModel
from terminal.engine.registration import NoFaceError
from terminal.evaluation.batch import acquire_template, in_processes
from terminal.evaluation.dataset import Entry
from terminal.evaluation.search import Searcher, Stopwatch
from terminal.gallery.gallery import Gallery
from terminal.gallery.names import fold
from terminal.gallery.people import Consent
from terminal.gallery.recogniser import Recogniser
from terminal.scan import Doubles, Floats, InputError, Mask

Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]

FAILED_TO_ENROL, STRANGER = -1, -2


@dataclass(frozen=True)
class Failure:
    entry: Entry
    stage: str
    """`enroll` or `acquire`."""
    reason: str
    bad_input: bool
    """Whether the fault is the file's, and not the face's."""


@dataclass(frozen=True, eq=False)
class Trial:
    """The arrays have a row for each probe, and a column for each person enrolled."""

    level: Level
    method: Method
    variant: str | None
    enrolled: list[Entry]
    """Each person's first template."""
    templates: NDArray[np.intp]
    """(people,): how many each has."""
    failed_to_enroll: int
    probes: Sequence[Entry]
    mates: NDArray[np.intp]
    """(probes,): the column of the probe's own person, or FAILED_TO_ENROL or STRANGER."""
    acquired: Mask
    scores: Floats
    """Pairs off the shortlist lie below all on it, in order of nearness. -inf with no face."""
    compared: Mask
    """Which pairs were on the shortlist."""
    rivals: Doubles
    """(probes, 2): the two best scores with the probe's own person left out, or -inf."""
    failures: list[Failure]
    ms: dict[str, float]
    """The mean processor time of each stage, for a probe."""

    @property
    def people(self) -> NDArray[np.intp]:
        """(probes,): a number for whose each is. For the enrolled it is their column."""
        others = np.unique([probe.subject for probe in self.probes], return_inverse=True)[1]
        return np.where(self.mates >= 0, self.mates, len(self.enrolled) + others)

    @property
    def members(self) -> Mask:
        """(probes,): those that ought to be recognised, whatever failed."""
        return np.asarray(self.mates != STRANGER)

    @property
    def genuine(self) -> Floats:
        """(probes,): the score against the probe's own person, or -inf."""
        own = np.full(len(self.probes), -np.inf, np.float32)
        mated = np.flatnonzero(self.mates >= 0)
        own[mated] = self.scores[mated, self.mates[mated]]
        return own

    @property
    def impostors(self) -> Mask:
        """The pairs of two different people."""
        others = self.mates[:, None] != np.arange(len(self.enrolled))
        return np.asarray(others & self.acquired[:, None])

    @property
    def templates_of_others(self) -> NDArray[np.intp]:
        """(probes,): the size of the gallery with the probe's own person left out."""
        own = np.append(self.templates, [0, 0])  # for the two negative mates
        return np.asarray(self.templates.sum() - own[self.mates])

    @property
    def thresholds(self) -> Thresholds:
        return thresholds_for(self.level, int(self.templates.sum()))


def run_trial(
    gallery: Sequence[Entry],
    probes: Sequence[Entry],
    level: Level | str = Level.STANDARD,
    method: Method | str = Method.CASCADE,
    model: Path | str | None = None,
    *,
    variant: str | None = None,
    hints: Hints = NO_HINTS,
    progress: Progress = lambda items, label, total: items,
) -> Trial:
    """No scan is matched with itself, and look-alikes are not refused."""
    files = {entry.path.resolve() for entry in gallery}
    probes = [probe for probe in probes if probe.path.resolve() not in files]
    if not gallery or not probes:
        raise InputError(
            f"no scans are left to {'probe with' if gallery else 'enrol'}: give each subject two "
            "or more, or give some the role gallery and others the role probe"
        )
    level, method = Level(level), Method(method)
    variant = variant_named(method, variant)
    with Gallery.in_memory() as throwaway, threadpool_limits(1):
        recogniser = Recogniser(throwaway, model=model)
        enrolled, failures = _enrol(recogniser, gallery, hints, progress)
        roster, _ = recogniser.matcher()
        column_of_key = {key: column for column, key in enumerate(enrolled)}
        columns = np.array([column_of_key[key] for key in roster.people.tolist()], np.intp)
        matcher = matcher_for(method, recogniser.model, roster, variant)
        narrowed = partial(_cascade_on, recogniser.model, roster)
        limits = thresholds_for(level, len(roster))
        searcher = Searcher(
            matcher, columns, limits, hints, narrowed if method is Method.CASCADE else None
        )

        mate_of = {fold(entry.subject): FAILED_TO_ENROL for entry in gallery}
        mate_of |= {fold(entry.subject): column for column, entry in enumerate(enrolled.values())}
        mates = np.array([mate_of.get(fold(probe.subject), STRANGER) for probe in probes], np.intp)
        scores = np.full((len(probes), len(enrolled)), -np.inf, np.float32)
        compared, acquired = np.zeros(scores.shape, bool), np.zeros(len(probes), bool)
        rivals, total = np.full((len(probes), 2), -np.inf), Stopwatch()
        wanted = zip((probe.path for probe in probes), mates.tolist(), strict=True)
        searches = in_processes(lambda probe: searcher.search(*probe), wanted)
        with closing(searches):
            for row, found in enumerate(progress(searches, "Matching", len(probes))):
                if isinstance(found, Exception):
                    failures.append(_failure(probes[row], "acquire", found))
                    continue
                scores[row], compared[row], rivals[row] = found.scores, found.compared, found.rivals
                acquired[row] = True
                total.add(found.time)
    _sink_unlisted(scores, compared)
    return Trial(
        level=level,
        method=method,
        variant=variant,
        enrolled=list(enrolled.values()),
        templates=np.bincount(columns),
        failed_to_enroll=len(mate_of) - len(enrolled),
        probes=probes,
        mates=mates,
        acquired=acquired,
        scores=scores,
        compared=compared,
        rivals=rivals,
        failures=failures,
        ms={stage: ms / int(acquired.sum()) for stage, ms in total.ms.items()},
    )


def _enrol(
    recogniser: Recogniser, entries: Sequence[Entry], hints: Hints, progress: Progress
) -> tuple[dict[int, Entry], list[Failure]]:
    """Each person's first scan by their key, and the scans that did not enrol."""
    enrolled: dict[int, Entry] = {}
    failures, consent = [], Consent("part of a data set", "operator")
    faces = in_processes(lambda e: acquire_template(e.path, hints, recogniser.model), entries)
    with closing(faces):
        for entry, face in zip(entries, progress(faces, "Enrolling", len(entries)), strict=True):
            if isinstance(face, Exception):
                failures.append(_failure(entry, "enroll", face))
                continue
            surface, code = face
            try:
                person, _ = recogniser.enrol(entry.subject, surface, consent, force=True, code=code)
                enrolled.setdefault(person.key, entry)
            except NoFaceError as error:
                failures.append(_failure(entry, "enroll", NoFaceError(str(error))))
            except InputError as error:
                failures.append(_failure(entry, "enroll", InputError(f"{entry.path}: {error}")))
    return enrolled, failures


def _cascade_on(model: ShapeModel, roster: Roster, rows: Rows) -> Matcher[Any]:
    part = Roster(
        roster.people[rows],
        roster.summaries[rows],
        lambda row: roster.surface(int(rows[row])),
        lambda row: roster.detail(int(rows[row])),
    )
    return matcher_for(Method.CASCADE, model, part)


def _failure(entry: Entry, stage: str, problem: Exception) -> Failure:
    return Failure(entry, stage, str(problem), isinstance(problem, InputError))


def _sink_unlisted(scores: Floats, compared: Mask) -> None:
    """Squeezes each nearness into the unit that ends one below the lowest score."""
    unlisted = ~compared & np.isfinite(scores)
    if unlisted.any():
        nearness = scores[unlisted]
        spread = np.ptp(nearness) or 1
        scores[unlisted] = (
            np.floor(scores[compared].min()) - 2 + (nearness - nearness.min()) / spread
        )
