import random

import pytest
from scipy import stats

from playground.evaluations.results.statistics import percentile, sign_test, wilson_interval

EDGES = [(0, 1), (1, 1), (0, 7), (7, 7), (5, 10), *((k, 10_000) for k in (0, 1, 4_900, 5_000, 9_999, 10_000))]


def cases():
    chance = random.Random(7)
    sizes = [chance.randint(1, 10 ** chance.randint(1, 3)) for _ in range(150)]
    return EDGES + [(chance.randint(0, size), size) for size in sizes]


def test_the_interval_is_scipys():
    for passed, rows in cases():
        expected = stats.binomtest(passed, rows).proportion_ci(method="wilson")
        assert wilson_interval(passed, rows) == pytest.approx((expected.low, expected.high), abs=1e-12)


def test_the_paired_test_is_scipys():
    for fixed, changed in cases():
        expected = stats.binomtest(fixed, changed).pvalue
        assert sign_test(fixed, changed - fixed) == pytest.approx(expected, rel=1e-9, abs=1e-300)
    assert sign_test(0, 0) == 1


def test_the_percentiles_are_scipys():
    chance = random.Random(7)
    for size in (1, 2, 3, 20, 101, 10_000):
        times = sorted(chance.randint(0, 60_000) for _ in range(size))
        for percent in (0, 50, 90, 99, 100):
            assert percentile(times, percent) == pytest.approx(stats.scoreatpercentile(times, percent))
