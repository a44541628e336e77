import numpy as np
import pytest

from benchmarks.paper_sittings import roster_of, surfaces
from benchmarks.populations import procedural
from terminal.engine.choices import VARIANTS, Level, Method
from terminal.engine.decision import Thresholds, thresholds_for
from terminal.engine.matching import rank
from terminal.engine.methods import matcher_for, variant_named
from terminal.engine.papers.anneal_sim import SECOND_PATIENCE
from terminal.engine.surface import Surface, X, Y
from terminal.gallery.gallery import Gallery
from terminal.gallery.people import Consent
from terminal.gallery.recogniser import Recogniser
from terminal.scan import InputError

ALONE = thresholds_for(Level.STANDARD, 1)
both = pytest.mark.parametrize("method", [Method.PROFILE_ICP, Method.ANNEAL_SIM])


def bound(method, faces, variant=None):
    return matcher_for(method, None, roster_of(faces), variant)


def score(method, template, probe):
    matcher = bound(method, {0: template})
    return matcher.compare(matcher.describe(probe), 0, ALONE)


@pytest.mark.parametrize(
    ("method", "variant"), [(method, name) for method, names in VARIANTS.items() for name in names]
)
def test_every_variant_ranks_a_member_first(members, visitors, method, variant):
    matcher, right = bound(method, dict(list(members.items())[:4]), variant), 0
    for who in range(4):
        probe = matcher.describe(visitors[who])
        right += rank(matcher, probe, matcher.shortlist(probe).rows, ALONE)[0][0] == who
    assert right >= (3 if variant == "profile" else 4)


def let_in(method, enrolled, visitors):
    """Each accepted visitor, and the name that they were given."""
    with Gallery.in_memory() as gallery:
        recogniser = Recogniser(gallery, method=method)
        for who, face in enrolled:
            recogniser.enrol(str(who), face, Consent("a test", "operator"), force=True)
        people = {str(who): recogniser.identify(face).person for who, face in visitors.items()}
    return [(who, person.name) for who, person in people.items() if person]


@both
@pytest.mark.parametrize("size", [1, 2, 8])
def test_members_get_in_and_strangers_do_not(members, visitors, method, size):
    people = list(members.items())
    galleries = [people[at : at + size] for at in range(0, len(people), size)]
    names = [pair for gallery in galleries for pair in let_in(method, gallery, visitors)]
    assert all(who == name for who, name in names)
    assert len(names) >= (6 if method is Method.PROFILE_ICP else 3)


@both
def test_an_empty_gallery_lets_nobody_in(visitors, method):
    assert not let_in(method, [], {0: visitors[0]})


@both
def test_noise_does_not_make_a_stranger_match(members, visitors, method):
    rng = np.random.default_rng(0)

    def roughened(face, noise):
        ripple = rng.normal(0, noise, X.shape).astype(np.float32)
        return Surface((face.depth + ripple) * face.seen, face.trust)

    for noise in (0.5, 2, 8):
        for who, template in members.items():
            pair = roughened(template, noise), roughened(visitors[8 + who], noise)
            assert score(method, *pair) < ALONE.reject


@both
@pytest.mark.parametrize("radius", [0, 12, 25])
def test_a_scrap_of_the_very_same_scan_proves_nothing(members, method, radius):
    whole, kept = members[0], np.hypot(X, Y + 10) < radius
    scrap = Surface(whole.depth * kept, whole.trust * kept)
    assert score(method, whole, whole) > ALONE.accept
    for pair in [(whole, scrap), (scrap, whole), (scrap, scrap)]:
        assert -100 < score(method, *pair) <= 0


@both
def test_a_gallery_of_relatives_asks_for_a_closer_match(members, visitors, method):
    relatives = surfaces(procedural().narrowed(0.2), "vivid", 7, range(1, 8), 0)
    among_kin, among_others = (
        matcher.compare(matcher.describe(visitors[0]), 0, Thresholds(0, 0))
        for matcher in (bound(method, {0: members[0]} | relatives), bound(method, members))
    )
    assert among_kin < score(method, members[0], visitors[0]) <= among_others


def test_only_the_papers_own_variant_rejects(members, visitors):
    for variant in VARIANTS[Method.PROFILE_ICP]:
        matcher = bound(Method.PROFILE_ICP, members, variant)
        rows = matcher.shortlist(matcher.describe(visitors[0])).rows
        assert 0 in rows
        assert (len(rows) < len(members)) == (variant == "union")


def test_a_score_between_the_thresholds_gets_the_longer_search(members, visitors, monkeypatch):
    matcher, patiences = bound(Method.ANNEAL_SIM, {0: members[0]}), []
    probe, search = matcher.describe(visitors[0]), matcher.regions
    first = matcher.compare(probe, 0, Thresholds(0, 0))
    monkeypatch.setattr(matcher, "regions", lambda *a: patiences.append(a[2]) or search(*a))
    for accept, reject in [(-1, -2), (2, 1)]:
        assert matcher.compare(probe, 0, Thresholds(first + accept, first + reject)) == first
    assert SECOND_PATIENCE not in patiences
    assert matcher.compare(probe, 0, Thresholds(first + 1, first - 1)) != first
    assert patiences[-1] == SECOND_PATIENCE


def test_a_variant_is_known_however_it_is_typed():
    assert variant_named(Method.ANNEAL_SIM, " M + u") == "u+m"
    assert variant_named(Method.PROFILE_ICP, None) == "union"
    with pytest.raises(InputError, match="choose from union, no-rejection"):
        variant_named(Method.PROFILE_ICP, "u+m")
    with pytest.raises(InputError, match="only the papers' methods"):
        variant_named(Method.CASCADE, "a")
