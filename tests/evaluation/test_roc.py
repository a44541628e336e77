import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.metrics import roc_auc_score, roc_curve

from terminal.evaluation.roc import Pairs
from tests.evaluation.sample import trial_of


def random_pairs(seed, people=40, decimals=6, apart=2.5):
    random, mates = np.random.default_rng(seed), np.repeat(np.arange(people), 3)
    scores = random.normal(size=(len(mates), people))
    scores[np.arange(len(mates)), mates] += apart
    return Pairs(trial_of(scores.round(decimals), mates))


@pytest.mark.parametrize("decimals", [6, 1, 0], ids=["distinct", "ties", "many ties"])
@pytest.mark.parametrize("seed", range(4))
def test_the_curve_and_its_rates_agree_with_scikit_learn(seed, decimals):
    pairs = random_pairs(seed, decimals=decimals)
    labels = np.repeat([1, 0], [len(pairs.genuine), len(pairs.impostor)])
    scores = np.concatenate([pairs.genuine, pairs.impostor])
    far, vr, _ = roc_curve(labels, scores, drop_intermediate=False)
    roc = pairs.roc
    assert np.trapezoid(roc.vr, roc.far) == pytest.approx(roc_auc_score(labels, scores))
    assert roc.eer() == pytest.approx(brentq(lambda x: 1 - x - np.interp(x, far, vr), 0, 1))
    for limit in (0.1, 0.01, 0.001):
        assert roc.vr_at(limit) == pytest.approx(vr[far <= limit].max())
        assert pairs.verified(limit).mean() == pytest.approx(vr[far <= limit].max())


def test_a_rate_of_less_than_one_pair_is_not_measured():
    _, vr = random_pairs(0).rates()  # 4,680 impostor pairs
    assert [rate.value is None for rate in vr.values()] == [False, False, True, True]


def test_a_failure_is_never_verified_however_loose_the_threshold():
    scores = 9 * np.eye(4)
    scores[3] = -np.inf
    pairs = Pairs(trial_of(scores, range(4)))
    assert pairs.roc.vr_at(1) == 0.75
    assert pairs.rates()[0].value == pytest.approx(0.25)


def test_a_perfect_result_still_has_an_interval():
    eer, vr = random_pairs(0, apart=50).rates()
    assert (eer.value, vr["0.001"].value) == (0, 1)
    assert eer.high > 0.05
    assert vr["0.001"].low < 0.95


def test_resampling_a_sample_of_the_pairs_gives_the_same_intervals(monkeypatch):
    def intervals():
        eer, vr = random_pairs(0, people=100).rates()
        return [(rate.value, rate.low, rate.high) for rate in (eer, vr["0.01"], vr["0.001"])]

    whole = intervals()
    monkeypatch.setattr("terminal.evaluation.roc.MOST_RESAMPLED", 2000)
    np.testing.assert_allclose(intervals(), whole, atol=0.01)  # of intervals up to 0.14 wide


def test_intervals_cover_the_true_rates():
    # Unit normals 2.5 apart.
    truth, covered = {"eer": 0.1056, "vr": 0.5689}, 0
    for seed in range(20):
        eer, vr = random_pairs(seed).rates()
        covered += eer.low < truth["eer"] < eer.high
        covered += vr["0.01"].low < truth["vr"] < vr["0.01"].high
        assert vr["0.01"].high - vr["0.01"].low < 0.35
    assert covered >= 37
