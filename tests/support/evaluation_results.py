"""Evaluations whose cells have already ended, written straight to the database."""

from decimal import Decimal

from playground.evaluations.checks.kinds import found
from playground.evaluations.models import Case, Cell, Evaluation, Variant
from playground.gemini.prompts import prompt_content
from playground.gemini.settings import Settings
from playground.runs.models import Thread, Turn
from playground.runs.written import reply_content, store_written, written_run

STATES = {"P": "passed", "F": "failed", "E": "error", "W": "waiting"}
ADDRESS = "https://private-gateway.example/secret-path"
CHECKS = [{"kind": "contains", "text": "yes"}, {"kind": "rubric", "rubric": "Is polite", "model": "judge"}]


def ended_evaluation(user, rows, answer=lambda row: f"Answer {row}", connection=None, **fields):
    """A row such as "PF PP" has a word for each variant, with a letter of STATES for each repeat."""
    rows, thread = [row.split() for row in rows], Thread.objects.create()
    evaluation = Evaluation.objects.create(
        **{"name": "Triage", "state": "done"} | fields,
        owner=user,
        thread=thread,
        columns=["ticket"],
        mapping={"ticket": 0},
        checks=CHECKS,
        repeats=len(rows[0][0]),
        cell_count=sum(len(word) for row in rows for word in row),
    )
    prompt = Turn.objects.create(thread=thread, role="user", content=prompt_content("Sort {{ticket}}"))
    shared = {"evaluation": evaluation, "prompt": prompt, "connection": connection, "settings": Settings().to_json()}
    variants = [Variant.objects.create(position=at, label=f"v{at + 1}", **shared) for at in range(len(rows[0]))]
    cases = Case.objects.bulk_create(
        Case(evaluation=evaluation, position=at, cells=[f"00{at}"]) for at in range(len(rows))
    )
    cells = [
        Cell(evaluation=evaluation, case=case, variant=variant, repeat=repeat, state=STATES[letter])
        for case, row in zip(cases, rows, strict=True)
        for variant, word in zip(variants, row, strict=True)
        for repeat, letter in enumerate(word)
    ]
    ended = [cell for cell in cells if cell.state != "waiting"]
    turns = [Turn(thread=thread, parent=prompt, role="model") for _ in ended]
    for cell, turn in zip(ended, turns, strict=True):
        if cell.state != "error":
            text = answer(cell.case.position)
            turn.content, cell.answer = reply_content([{"text": text}]), text[:200]
    runs = [_end(cell, turn, user) for cell, turn in zip(ended, Turn.objects.bulk_create(turns), strict=True)]
    store_written(runs)
    Cell.objects.bulk_create(cells)
    return evaluation


def _end(cell, turn, user):
    run = cell.run = written_run(turn, user, "", Settings(temperature=0.3, variables={"ticket": cell.case.cells[0]}))
    run.connection, run.request = cell.variant.connection, {"url": ADDRESS, "body": {}}
    if cell.state == "error":
        cell.note, cell.total_ms = f"No answer from {ADDRESS}", 1
        run.status, run.failure = "failed", {"kind": "unreachable", "message": cell.note}
    else:
        cell.cost, cell.total_ms, cell.first_token_ms = Decimal("0.001"), 100 * (cell.case.position % 50 + 1), 50
        passed = cell.state == "passed"
        cell.results = [
            found(passed, "contained" if passed else "not-contained", expected="yes", got="no").as_result(0),
            found(True, "graded", detail="It says please.").as_result(1, is_model_graded=True),
        ]
    return run
