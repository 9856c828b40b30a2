from decimal import Decimal

import pytest

from playground.evaluations.results.statistics import wilson_interval
from playground.evaluations.results.summary import summaries
from playground.evaluations.results.wording import conclusion, percent
from tests.support.evaluation_results import ended_evaluation


def test_errors_are_apart_from_failures_and_only_rows_that_both_finished_are_compared(owner):
    baseline, other = summaries(ended_evaluation(owner, ["P P", "P F", "F P", "F P", "P E", "F W"]))
    assert (other.passed, other.failed, other.errors, other.pending, other.rate) == (3, 1, 1, 1, 0.75)
    assert (other.cost, other.latency[0], baseline.comparison) == (Decimal("0.004"), 250, None)
    assert (other.comparison.rows, len(other.comparison.fixed), len(other.comparison.broken)) == (4, 2, 1)


def test_repeats_do_not_narrow_the_interval(owner):
    [once] = summaries(ended_evaluation(owner, ["P", "F"]))
    [often] = summaries(ended_evaluation(owner, ["PPPPP", "FFFFE"]))
    assert once.interval == often.interval == wilson_interval(1, 2)


def test_a_repeated_row_is_compared_by_its_share_once_all_repeats_have_ended(owner):
    _, other = summaries(ended_evaluation(owner, ["PF PP", "PF FP", "PP FW"]))
    assert (other.comparison.rows, len(other.comparison.fixed), len(other.comparison.broken)) == (2, 1, 0)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["F P"] * 6, "Better than the baseline, and unlikely to be chance (p = 0.031)."),
        (["P F"] * 12, "Worse than the baseline, and unlikely to be chance (p < 0.001)."),
        (["F P P P"] * 6, "The difference could be chance, as several variants are compared (p = 0.031)."),
        (["F P"] * 5, "The difference could be chance (p = 0.062)."),
        (["P P"], "No difference from the baseline."),
        (["P E"], "No row has been finished by both yet."),
    ],
)
def test_the_conclusion_is_in_plain_words(owner, rows, words):
    assert conclusion(summaries(ended_evaluation(owner, rows))[1].comparison) == words


def test_one_failure_in_many_is_not_rounded_away():
    assert [percent(share) for share in (0, 0.0001, 0.5, 0.9999, 1)] == ["0%", "0.1%", "50.0%", "99.9%", "100%"]
