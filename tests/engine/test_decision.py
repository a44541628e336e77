import math

import pytest

from terminal.engine.choices import Level
from terminal.engine.decision import Thresholds, decide, thresholds_for


@pytest.mark.parametrize(
    ("level", "templates", "claimed", "accept"),
    [
        ("convenient", 1, False, 2),
        ("standard", 1, False, 3),
        ("standard", 100_000, False, 8),
        ("strict", 10, False, 5),
        ("convenient", 1, True, 3),
        ("standard", 1, True, 4),
        ("strict", 1, True, 5),
    ],
)
def test_thresholds_follow_from_the_level_and_the_gallery(level, templates, claimed, accept):
    assert thresholds_for(Level(level), templates, claimed=claimed).accept == accept


@pytest.mark.parametrize(
    ("scores", "decision"),
    [
        ([], "reject"),
        ([2.9], "reject"),
        ([3.0], "unsure"),
        ([5.0, 4.9], "accept"),
        ([20.0, 5.0], "unsure"),
        ([math.nan], "reject"),
    ],
)
def test_only_one_clear_match_is_accepted(scores, decision):
    assert decide(scores, Thresholds(accept=5, reject=3))[0] == decision
