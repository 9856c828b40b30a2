"""The arithmetic behind the figures."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

SIGNIFICANCE = 0.05
_Z = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)


def wilson_interval(successes: float, trials: int) -> tuple[float, float]:
    """At 95%. Trials that succeed in part vary less than coins do, so the interval then errs on the wide side."""
    centre = successes + _Z**2 / 2
    reach = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    scale = trials + _Z**2
    return (centre - reach) / scale if successes else 0.0, (centre + reach) / scale if successes < trials else 1.0


def sign_test(better: int, worse: int) -> float:
    """The exact two-sided p-value. For pairs that pass or fail, this is McNemar's exact test."""
    changed = better + worse
    ways = tail = 1
    for heads in range(min(better, worse)):
        ways = ways * (changed - heads) // (heads + 1)
        tail += ways
    return min(1.0, 2 * tail / (1 << changed))


def percentile(ordered: Sequence[int], percent: int) -> float:
    """Interpolated between the two nearest values."""
    below, hundredths = divmod((len(ordered) - 1) * percent, 100)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (ordered[above] - ordered[below]) * hundredths / 100
