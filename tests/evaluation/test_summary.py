import io
import json

import numpy as np
import pytest
from sklearn.metrics import top_k_accuracy_score

from terminal.evaluation.breakdown import groups
from terminal.evaluation.scores import write_bob
from terminal.evaluation.summary import summarise
from terminal.evaluation.tables import fields
from terminal.evaluation.trial import FAILED_TO_ENROL, STRANGER
from tests.evaluation.sample import trial_of

NO_FACE = [-np.inf] * 3


def test_the_cmc_agrees_with_scikit_learn():
    random, mates = np.random.default_rng(1), np.repeat(np.arange(30), 4)
    scores = random.normal(size=(120, 30)) + 1.5 * np.eye(30)[mates]
    expected = [top_k_accuracy_score(mates, scores, k=k) for k in range(1, 21)]
    assert [rate.value for rate in summarise(trial_of(scores, mates)).cmc] == pytest.approx(
        expected
    )


def test_a_tie_is_not_a_hit():
    assert summarise(trial_of([[5, 5, 0]], [0])).rank1.value == 0


def test_failures_to_enrol_and_to_acquire_are_misses():
    scores = [[9, 0, 0], [0, 9, 0], NO_FACE, [0, 0, 0]]
    found = fields(summarise(trial_of(scores, [0, 1, 2, FAILED_TO_ENROL], failed_to_enroll=1)))
    assert (found["people"], found["failed_to_enroll"], found["failed_to_acquire"]) == (4, 1, 1)
    assert (found["rank1"], found["tpir"], found["cmc"][-1], found["eer"]) == (0.5,) * 4


def test_members_count_only_if_identify_would_accept_them_as_themselves():
    # With three enrolled, the standard level accepts 3.48.
    right, too_low, two_pass, wrong = [9, 0, 0], [3.4, 0, 0], [9, 8, 0], [0, 9, 0]
    summary = summarise(trial_of([right, too_low, two_pass, wrong], [0] * 4))
    assert (summary.rank1.value, summary.tpir.value) == (0.75, 0.25)
    assert summary.misidentified.value == 0.25


def test_without_strangers_each_member_is_searched_for_in_a_gallery_without_them():
    # Two are left, so 3.30 passes.
    summary = summarise(trial_of([[9, 3.4, 0], [0, 9, 3.2], NO_FACE], [0, 1, 2]))
    assert (summary.left_out, summary.stranger_searches, summary.fpir.value) == (True, 2, 0.5)


def test_real_strangers_are_used_when_there_are_any_and_do_not_lower_rank_1():
    scores = [[9, 8, 0], [4, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]
    summary = summarise(trial_of(scores, [0] + [STRANGER] * 4))
    assert (summary.left_out, summary.fpir.value, summary.rank1.value) == (False, 0.25, 1)


def test_the_shortlist_s_share_and_its_misses_are_counted():
    compared = [[1, 1, 0, 0], [1, 1, 0, 0]]
    summary = summarise(trial_of([[9, 0, -2, -2], [1, 0, -1.5, -2]], [0, 2], compared))
    assert (summary.shortlist_share, summary.shortlist_keeps.value) == (0.5, 0.5)
    assert [rate.value for rate in summary.cmc] == [0.5, 0.5, 1, 1]


@pytest.mark.parametrize(
    ("scores", "mates"),
    [([[9]], [0]), ([NO_FACE], [0]), ([[0, 0]], [STRANGER]), ([[9, 0], [0, 9]], [0, 1])],
)
def test_on_too_little_data_rates_are_null_and_not_zero(scores, mates):
    found = json.loads(json.dumps(fields(summarise(trial_of(scores, mates))), allow_nan=False))
    assert {found["eer"], found["fpir"], *found["vr_at_far"].values()} == {None}


def test_results_break_down_by_column():
    columns = [{"expression": word} for word in ("Smile", "smile", "neutral")]
    summary = summarise(trial_of([[9, 0], [0, 9], [9, 0]], [0, 0, 0], columns=columns))
    found = {
        label: (g.probes, g.rank1.value) for label, g in summary.breakdown["expression"].items()
    }
    assert found == {"smile": (2, 0.5), "neutral": (1, 1)}


@pytest.mark.parametrize("point", ".,")
def test_numbers_are_split_at_quartiles_and_every_row_is_in_one_group(point):
    rows = [{"yaw": f"{(-1) ** n * n}{point}5", "file": f"f{n}", "site": "a"} for n in range(41)]
    found = groups([*rows, {"yaw": "", "file": "g", "site": "a"}])
    assert list(found) == ["yaw"]
    assert list(found["yaw"]) == [
        "0.5 to 10.5",
        "10.5 to 20.5",
        "20.5 to 30.5",
        "30.5 to 40.5",
        "(blank)",
    ]
    assert (sum(found["yaw"].values()) == 1).all()


def test_bob_s_file_keeps_a_failure_as_the_lowest_genuine_score():
    file = io.StringIO()
    write_bob(summarise(trial_of([[9, -3, 0], NO_FACE], [0, 1])).pairs, file)
    assert np.loadtxt(io.StringIO(file.getvalue())).tolist() == [[1, 9], [1, -4], [-1, -3], [-1, 0]]
