"""A gallery of more people than could be rendered, blended from the faces of a few hundred."""

from itertools import islice

import numpy as np

from benchmarks.gallery import BATCH, CONSENT
from terminal.cli.output import progress
from terminal.engine.code import encode
from terminal.engine.model import load_model
from terminal.engine.patches import hair
from terminal.engine.surface import Surface
from terminal.evaluation.batch import in_processes
from terminal.gallery.roster import derived_from

PARENTS = 16  # of each blend, so that it resembles none of them


class Crowd:
    """Random sums of the donors' offsets from their mean, which vary as much as the donors do."""

    def __init__(self, donors):
        # A fringe would be smeared over every blend, and make them all easy to tell from a member.
        self.donors = sorted(donors, key=lambda face: hair(face).sum())[: len(donors) * 2 // 3 + 1]
        seen = np.array([face.seen for face in self.donors])
        depths = np.array([face.depth for face in self.donors])
        self.mean = depths.sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
        self.offsets = (depths - self.mean) * seen

    def face(self, number):
        random = np.random.default_rng(number)
        parents = random.permutation(len(self.donors))[:PARENTS]
        weights = random.normal(size=len(parents))
        depth = self.mean + np.tensordot(
            weights / np.linalg.norm(weights), self.offsets[parents], 1
        )
        first = self.donors[parents[0]]
        return Surface((depth * first.seen).astype(np.float32), first.trust)

    def fill(self, gallery, size):
        model, missing = load_model(), size - gallery.people.count()

        def template(number):
            face = self.face(number)
            return f"Blend {number}", face, CONSENT, derived_from(encode(face, model), model)

        templates = progress(in_processes(template, range(missing)), "Blending", missing)
        while batch := list(islice(templates, BATCH)):
            with gallery.transaction():
                for each in batch:
                    gallery.enrol(*each)
