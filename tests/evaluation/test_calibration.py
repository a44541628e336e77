import numpy as np
import pytest

from terminal.engine.choices import Level
from terminal.evaluation.calibration import Strangers, fit_shift, people_to_loosen

STANDARD = Level.STANDARD


def strangers(people, excess, scans=1, seed=0, pairs=()):
    """Scores that are `excess` points higher than they claim to be."""
    best = excess - np.log10(np.random.default_rng(seed).random(people * scans))
    return Strangers(best, np.repeat(np.arange(people), scans), np.array(pairs, float))


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("people", [40, 300, 5000])
def test_scores_that_flatter_strangers_are_corrected_in_full(people, level):
    for seed in range(5):
        assert 1.8 < fit_shift(strangers(people, 2, scans=3, seed=seed), level) < 4.5


def test_it_tightens_when_strangers_come_too_close_though_none_has_passed():
    site = strangers(100, 1)
    site = Strangers(site.best.clip(max=2.9), site.people, site.pairs)
    assert not site.passing(STANDARD, 0).any()
    assert fit_shift(site, STANDARD) > 0.7


def test_one_false_accept_in_a_small_set_is_shut_out():
    site = strangers(20, -5)
    site.best[0] = 3.2
    assert not site.passing(STANDARD, fit_shift(site, STANDARD)).any()


def test_too_many_false_accepts_one_to_one_tighten_too():
    assert fit_shift(strangers(50, -5, pairs=[4.5] + [0] * 999), STANDARD) == 0.55


def test_scores_that_keep_their_promise_are_left_alone():
    exact = -np.log10(np.arange(1, 901) / 900)
    assert fit_shift(Strangers(exact, np.arange(900) // 3, np.empty(0)), STANDARD) == 0


def test_many_scans_of_few_people_do_not_loosen():
    assert fit_shift(strangers(100, -9, scans=500), STANDARD) == 0


def test_little_data_does_not_undo_a_tightening():
    assert fit_shift(strangers(20, -9), STANDARD, present=1.5) == 1.5


@pytest.mark.parametrize("level", [Level.CONVENIENT, STANDARD])
def test_enough_people_loosen_by_at_most_one(level):
    assert fit_shift(strangers(people_to_loosen(level), -9), level) == -1
    assert fit_shift(strangers(people_to_loosen(level) - 1, -9), level) == 0


def test_data_that_loosen_one_level_do_not_loosen_a_stricter():
    assert fit_shift(strangers(4000, -9), Level.STRICT) == 0


def test_loosening_stops_short_of_the_true_margin():
    for seed in range(5):
        assert -0.6 <= fit_shift(strangers(5000, -0.6, seed=seed), Level.CONVENIENT) < -0.3
