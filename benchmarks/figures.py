"""What a benchmark reports."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float = math.inf
    at_least: float = -math.inf

    @property
    def misses_goal(self) -> bool:
        return not self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        bounds = {"at most": self.at_most, "at least": self.at_least}
        goal = ", ".join(f"{words} {bound:g}" for words, bound in bounds.items() if math.isfinite(bound))
        verdict = goal and f"{'MISSED' if self.misses_goal else 'met'}: {goal}"
        value = f"{self.value:,.1f}".removesuffix(".0")
        return f"{self.name:<52}{value:>9} {self.unit:<6}{verdict}".rstrip()


def percentile(values: Iterable[float], percent: float) -> float:
    """By nearest rank, so the result is always a value that was measured."""
    ordered = sorted(values)
    return ordered[math.ceil(len(ordered) * percent / 100) - 1]
