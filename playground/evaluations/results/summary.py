"""Each variant's figures, and how it stands against the baseline."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from math import fsum

from django.db.models import Count, Q, Sum

from playground.evaluations.models import PENDING, Cell, CellState, Evaluation, Variant
from playground.evaluations.results.outcomes import outcome
from playground.evaluations.results.statistics import SIGNIFICANCE, percentile, sign_test, wilson_interval

PERCENTS = (50, 90, 99)


@dataclass(frozen=True)
class Comparison:
    """On the rows that both have finished. With repeats, a row is fixed if it passes more often than it did."""

    rows: int
    fixed: Sequence[int]
    broken: Sequence[int]
    p_value: float
    threshold: float
    """5% shared among the evaluation's comparisons, as each is one more chance of a fluke (Bonferroni)."""

    @property
    def could_be_chance(self) -> bool:
        return self.p_value >= self.threshold


@dataclass
class Summary:
    """Errors are neither passes nor failures, and are left out of the rate."""

    variant: Variant
    pending: int = 0
    overridden: int = 0
    cost: Decimal | None = None
    unpriced: int = 0
    cases: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """For each outcome, the id of the case of every cell that ended so."""
    scores: dict[int, float] = field(default_factory=dict)
    """For each case with a verdict, the share of its judged repeats that passed."""
    times: list[int] = field(default_factory=list)
    first_token_times: list[int] = field(default_factory=list)
    comparison: Comparison | None = None

    @property
    def label(self) -> str:
        return self.variant.label

    @property
    def passed(self) -> int:
        return len(self.cases[CellState.PASSED])

    @property
    def failed(self) -> int:
        return len(self.cases[CellState.FAILED])

    @property
    def errors(self) -> int:
        return len(self.cases[CellState.ERROR])

    @property
    def rate(self) -> float | None:
        """From 0 to 1. Each row weighs the same, since repeats of a row are not independent."""
        return fsum(self.scores.values()) / len(self.scores) if self.scores else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson_interval(fsum(self.scores.values()), len(self.scores)) if self.scores else None

    @property
    def latency(self) -> list[int]:
        return _percentiles(self.times)

    @property
    def first_token(self) -> list[int]:
        return _percentiles(self.first_token_times)


def summaries(evaluation: Evaluation) -> list[Summary]:
    """The baseline first."""
    found = {variant.pk: Summary(variant) for variant in evaluation.variants.defer("turns")}
    _read_ended_cells(evaluation, found)
    _read_costs(found)
    for summary in found.values():
        summary.pending = evaluation.cell_count // len(found) - summary.passed - summary.failed - summary.errors
        summary.times.sort()
        summary.first_token_times.sort()
        passes = Counter(summary.cases[CellState.PASSED])
        judged = passes + Counter(summary.cases[CellState.FAILED])
        summary.scores = {case: passes.get(case, 0) / count for case, count in judged.items()}
    baseline, *others = found.values()
    before = _finished_scores(baseline, evaluation.repeats)
    for other in others:
        other.comparison = _compare(before, _finished_scores(other, evaluation.repeats), SIGNIFICANCE / len(others))
    return [baseline, *others]


def _read_ended_cells(evaluation: Evaluation, found: Mapping[int, Summary]) -> None:
    cells = Cell.objects.filter(evaluation=evaluation, state__in=[*set(CellState.values).difference(PENDING)])
    columns = ("variant", "case", "state", "override", "total_ms", "first_token_ms")
    for variant, case, state, override, total_ms, first_token_ms in cells.values_list(*columns):
        summary, ended = found[variant], outcome(state, override)
        summary.cases[ended].append(case)
        summary.overridden += override is not None
        # A refusal comes at once, and would flatter the times.
        if ended != CellState.ERROR:
            if total_ms is not None:
                summary.times.append(total_ms)
            if first_token_ms is not None:
                summary.first_token_times.append(first_token_ms)


def _read_costs(found: Mapping[int, Summary]) -> None:
    unpriced = Count("pk", filter=Q(cost=None, state__in=[CellState.PASSED, CellState.FAILED]))
    totals = (
        Cell.objects.filter(variant__in=list(found)).values_list("variant").annotate(Sum("cost"), unpriced=unpriced)
    )
    for variant, cost, count in totals:
        found[variant].cost, found[variant].unpriced = cost, count


def _finished_scores(summary: Summary, repeats: int) -> dict[int, float]:
    ended = Counter(case for cases in summary.cases.values() for case in cases)
    return {case: score for case, score in summary.scores.items() if ended[case] == repeats}


def _compare(before: Mapping[int, float], after: Mapping[int, float], threshold: float) -> Comparison:
    both = before.keys() & after.keys()
    fixed = [case for case in both if after[case] > before[case]]
    broken = [case for case in both if after[case] < before[case]]
    return Comparison(len(both), fixed, broken, sign_test(len(fixed), len(broken)), threshold)


def _percentiles(ordered: Sequence[int]) -> list[int]:
    return [round(percentile(ordered, percent)) for percent in PERCENTS] if ordered else []
