"""Rows by variants, a page at a time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from playground.datasets.cell_files import file_ids
from playground.evaluations.models import Case, Cell, CellState, Evaluation
from playground.evaluations.results.summary import Summary
from playground.files.models import Attachment

ROWS_ON_A_PAGE = 25


class Filter(TextChoices):
    FAILURES = "failures", _("Failures")
    ERRORS = "errors", _("Errors")
    FIXED = "fixed", _("Fixed")
    BROKEN = "broken", _("Broken")


@dataclass(frozen=True)
class GridRow:
    number: int
    inputs: list[tuple[str, str]]
    cells: list[list[Cell]]
    """For each variant, its repeats."""


def matching_cases(summaries: Iterable[Summary], chosen: str) -> list[int]:
    """Those for which it holds in any of the variants, in order."""
    return sorted({case for summary in summaries for case in _matching(summary, chosen)})


def _matching(summary: Summary, chosen: str) -> Sequence[int]:
    if chosen in (Filter.FAILURES, Filter.ERRORS):
        return summary.cases[CellState.FAILED if chosen == Filter.FAILURES else CellState.ERROR]
    if summary.comparison is None:
        return []
    return summary.comparison.fixed if chosen == Filter.FIXED else summary.comparison.broken


def grid_rows(evaluation: Evaluation, cases: Sequence[Case], summaries: Sequence[Summary]) -> list[GridRow]:
    cells = defaultdict(list)
    for cell in Cell.objects.filter(case__in=cases).defer("results").order_by("repeat"):
        cells[cell.case_id, cell.variant_id].append(cell)
    return [
        GridRow(
            case.position + 1,
            list(zip(evaluation.columns, texts, strict=True)),
            [cells[case.pk, summary.variant.pk] for summary in summaries],
        )
        for case, texts in zip(cases, input_texts(cases), strict=True)
    ]


def input_texts(cases: Sequence[Case]) -> list[list[str]]:
    """A file stands as its name."""
    files = Attachment.objects.only("name").in_bulk([id for case in cases for id in file_ids(case.cells)])
    return [
        [value if isinstance(value, str) else str(files.get(UUID(value["file"]), "")) for value in case.cells]
        for case in cases
    ]
