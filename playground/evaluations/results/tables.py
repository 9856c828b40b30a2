"""The rows of the CSV and xlsx exports."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from playground.evaluations.checks import describe
from playground.evaluations.checks.kinds import Kind
from playground.evaluations.models import CellState, Evaluation
from playground.evaluations.results.records import recorded_rows
from playground.evaluations.results.summary import PERCENTS, Summary
from playground.evaluations.results.wording import conclusion


def cell_table(evaluation: Evaluation, summaries: Sequence[Summary]) -> Iterator[Sequence[object]]:
    """One line for each cell, so that it can be filtered and pivoted."""
    words = {state: str(label) for state, label in CellState.choices}
    header = [_("Row"), *evaluation.columns, _("Variant"), _("Repeat"), _("Result"), _("Overridden by"), _("Answer")]
    header += [_("Note"), _("Cost ($)"), _("First token (ms)"), _("Total time (ms)")]
    for number, check in enumerate(evaluation.checks, 1):
        name = _("Check %d (model-graded)") if check["kind"] == Kind.RUBRIC else _("Check %d")
        header += [f"{name % number}: {describe(check)}", _("Reason %d") % number]
    yield header
    for row in recorded_rows(evaluation, summaries):
        inputs = [text for _column, text in row.inputs]
        for summary, records in zip(summaries, row.records, strict=True):
            for record in records:
                cell, checks = (
                    record.cell,
                    {each.position: (words[each.outcome], each.reason) for each in record.checks},
                )
                yield [
                    *(row.number, *inputs, summary.label, cell.repeat + 1, words[record.outcome], record.overridden_by),
                    *(record.answer, record.note, cell.cost, cell.first_token_ms, cell.total_ms),
                    *(value for at in range(len(evaluation.checks)) for value in checks.get(at, ("", ""))),
                ]


def summary_table(summaries: Sequence[Summary]) -> Iterator[Sequence[object]]:
    yield [
        *(_("Variant"), _("Passed"), _("Failed"), _("Errors"), _("Not finished"), _("Overridden"), _("Pass rate")),
        *(_("Interval from"), _("Interval to"), _("Cost ($)"), *(f"p{percent} (ms)" for percent in PERCENTS)),
        *(_("Rows compared"), _("Rows fixed"), _("Rows broken"), _("p-value"), _("Conclusion")),
    ]
    for each in summaries:
        row: list[object] = [each.label, each.passed, each.failed, each.errors, each.pending, each.overridden]
        row += [each.rate, *(each.interval or (None, None)), each.cost]
        row += each.latency or [None] * len(PERCENTS)
        if against := each.comparison:
            row += [against.rows, len(against.fixed), len(against.broken), against.p_value, conclusion(against)]
        yield row
