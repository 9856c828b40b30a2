"""An evaluation as it leaves the server. Nothing here reads a connection, a request or an upstream's error message."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import F

from playground.connections.advice import ADVICE
from playground.evaluations.checks import describe, explain
from playground.evaluations.models import PENDING, Cell, CellState, Evaluation
from playground.evaluations.results.grid import input_texts
from playground.evaluations.results.outcomes import outcome
from playground.evaluations.results.summary import Summary
from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Call, Candidate, Status
from playground.runs.endings import STATUS_LOOKS

_CASES_AT_ONCE = 250


@dataclass(frozen=True)
class Judged:
    """One check of one answer."""

    position: int
    description: str
    outcome: str
    reason: str
    is_model_graded: bool


@dataclass(frozen=True)
class Record:
    cell: Cell
    outcome: str
    answer: str
    note: str
    checks: list[Judged]
    overridden_by: str


@dataclass(frozen=True)
class RecordedRow:
    number: int
    inputs: list[tuple[str, str]]
    records: list[list[Record]]
    """For each variant, its repeats."""


def judged(results: Sequence[JsonObject], descriptions: Sequence[str]) -> list[Judged]:
    outcomes = {True: CellState.PASSED, False: CellState.FAILED, None: CellState.ERROR}
    return [
        Judged(
            at := each["check"],
            descriptions[at],
            outcomes[each["passed"]],
            explain(each["reason"]),
            each["is_model_graded"],
        )
        for each in sorted(results, key=lambda result: result["check"])
    ]


def recorded_rows(evaluation: Evaluation, summaries: Sequence[Summary]) -> Iterator[RecordedRow]:
    descriptions = [describe(check) for check in evaluation.checks]
    cells = Cell.objects.defer("answer", "note").annotate(
        protocol=F("run__turn__protocol"),
        content=F("run__turn__content"),
        status=F("run__status"),
        failure=F("run__failure"),
        overrider=F("overridden_by__username"),
    )
    start = 0
    while cases := list(evaluation.cases.filter(position__gte=start).order_by("position")[:_CASES_AT_ONCE]):
        start = cases[-1].position + 1
        records = defaultdict(list)
        for cell in cells.filter(case__in=cases).order_by("repeat"):
            has_ended = cell.state not in PENDING
            records[cell.case_id, cell.variant_id].append(
                Record(
                    cell,
                    outcome(cell.state, cell.override),
                    _answer(read_reply(cell.protocol, cell.content).leading) if has_ended and cell.content else "",
                    _note(cell.status, cell.failure) if has_ended and cell.status else "",
                    judged(cell.results, descriptions),
                    "" if cell.override is None else cell.overrider or "?",
                )
            )
        for case, texts in zip(cases, input_texts(cases), strict=True):
            by_variant = [records[case.pk, summary.variant.pk] for summary in summaries]
            yield RecordedRow(case.position + 1, list(zip(evaluation.columns, texts, strict=True)), by_variant)


def _note(status: str, failure: JsonObject | None) -> str:
    if failure:
        return str(ADVICE[failure["kind"]].headline)
    return "" if status in (Status.COMPLETE, Status.NEEDS_ACTION) else str(STATUS_LOOKS[status].label)


def _answer(candidate: Candidate | None) -> str:
    if candidate is None:
        return ""
    calls = [f"{call.name}({_arguments(call)})" for call in candidate.calls]
    return "\n".join(filter(None, [candidate.text(), *calls]))


def _arguments(call: Call) -> str:
    return call.unreadable_arguments or json.dumps(call.arguments, ensure_ascii=False)
