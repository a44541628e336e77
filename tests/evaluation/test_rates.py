import numpy as np
import pytest
from scipy.stats import binomtest

from terminal.evaluation.rates import Rate, share


@pytest.mark.parametrize("hits", [0, 1, 30, 200])
def test_with_one_trial_a_person_the_interval_is_the_exact_binomial_one(hits):
    rate = share(np.arange(200) < hits, np.arange(200))
    exact = binomtest(hits, 200).proportion_ci()
    assert (rate.value, rate.low, rate.high) == pytest.approx((hits / 200, *exact), abs=5e-4)


@pytest.mark.parametrize("hits", [0, 10])
def test_copies_of_a_person_s_scan_add_no_confidence(hits):
    once = np.arange(50) < hits
    copied = share(np.repeat(once, 20), np.repeat(np.arange(50), 20))
    assert copied.high == pytest.approx(share(once, np.arange(50)).high, abs=0.003)


def test_intervals_cover_the_truth_when_some_people_fail_far_more_than_others():
    random, people, covered = np.random.default_rng(0), np.repeat(np.arange(60), 10), 0
    for _ in range(300):
        rate = share(random.random(600) < random.beta(0.3, 2.7, 60)[people], people)
        covered += rate.low <= 0.1 <= rate.high
    assert 0.93 < covered / 300 < 0.995


def test_no_rate_is_worded_as_zero():
    assert str(share(np.zeros(0, bool), np.zeros(0, int))) == "too few to measure"
    assert str(Rate(0, 0, 0.17).as_error(20)) == "too few to measure (under 17%)"
    assert str(Rate(0, 0, 0.012).as_error(900)) == "none seen (under 1.2%)"


def test_a_rate_short_of_all_is_not_rounded_up_to_it():
    assert str(Rate(0.999996, 0.9, 1)).startswith("99.9996%")
