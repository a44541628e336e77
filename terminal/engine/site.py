"""What a gallery's own people show about the faces at its door."""

import numpy as np

from terminal.engine.code import USUAL
from terminal.engine.matching import Roster
from terminal.engine.model import PERSONAL, ShapeModel
from terminal.engine.summary import measured
from terminal.scan import Doubles

SAMPLE = 1000  # people; more would change little
ALIKE = 0.25  # the variety of people who differ half as much as the model expects
LEAST_VARIETY = 0.03
PRIOR_PEOPLE = 80  # what the model's idea of how faces differ counts for, beside the site's


class Site:
    """The mean and the spread of the members' codes, which strangers are taken to share."""

    def __init__(self, roster: Roster, model: ShapeModel) -> None:
        """The roster must not be empty."""
        stride = -(-len(roster) // SAMPLE)
        people, firsts = np.unique(roster.people[::stride], return_index=True)
        weights, variances = measured(roster.summaries[::stride][firsts])
        self.people = len(people)
        self._between = model.between[:PERSONAL]
        # A weight that one scan left vague is drawn in, as if measured as well as the others.
        say = 1 / (USUAL * variances + self._between / 2)
        typical = 1 / say.mean(axis=0)
        self.mean: Doubles = (say * weights).mean(axis=0) * typical
        offsets = (weights - self.mean) * np.sqrt(say * typical)
        self._offsets = dict(zip(people.tolist(), offsets, strict=True))
        self._total, self._scatter = offsets.sum(axis=0), offsets.T @ offsets
        self.variety = self._variety(noise=typical - self._between / 2)
        """The variance between these people, as a share of the model's."""

    def spread_without(self, person: int) -> Doubles:
        """(PERSONAL, PERSONAL). Left in, a member would seem a likely stranger."""
        scatter, freedom = self._scatter, self.people - 1
        if freedom and (offset := self._offsets.get(person)) is not None:
            others = self._total - offset
            scatter = scatter - np.outer(offset, offset) - np.outer(others, others) / freedom
            freedom -= 1
        prior = np.diag(PRIOR_PEOPLE * self.variety * self._between)
        return np.asarray((scatter + prior) / (freedom + PRIOR_PEOPLE))

    def _variety(self, noise: Doubles) -> float:
        """People count as alike until there are enough of them to show otherwise."""
        shares = (np.diag(self._scatter) / max(self.people - 1, 1) - noise) / self._between
        found = np.average(shares, weights=(1 + 2 * noise / self._between) ** -2)
        doubt = 1 / self.people
        return float(ALIKE**doubt * np.clip(found, LEAST_VARIETY, 1) ** (1 - doubt))
