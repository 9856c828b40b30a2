import pytest
from django.db import connection

from playground.evaluations.engine import commands, deleting
from playground.evaluations.models import Case, Cell, Evaluation
from playground.runs.badges import badges_of
from playground.runs.models import Thread
from playground.workbench.drafts import first_draft
from tests.support.databases import only_on_sqlite
from tests.support.evaluation_engine import made


def test_a_large_evaluation_is_gone_at_once_and_purged_a_little_at_a_time(owner, monkeypatch):
    monkeypatch.setattr(deleting, "ROWS_AT_ONCE", 2)
    kept, evaluation = made(owner, None, "a"), made(owner, None, "abcde")

    commands.delete(evaluation)

    assert list(Evaluation.readable(owner)) == [kept]
    assert deleting.purge_evaluations()
    assert evaluation.cells.count() == 3
    while deleting.purge_evaluations():
        pass
    assert [model.objects.count() for model in (Evaluation, Case, Cell, Thread)] == [1, 1, 1, 1]


@only_on_sqlite("It reads SQLite's query plans. PostgreSQL uses no index on tables this small.")
@pytest.mark.parametrize(
    ("read", "indexes"),
    [
        (lambda user: first_draft(user, []), ["own_runs"]),
        (lambda user: badges_of(user.pk), ["unseen_runs", "runs_run_status"]),
    ],
)
def test_the_workbench_does_not_read_through_an_evaluations_runs(owner, read, indexes):
    plans = []

    def explain(execute, sql, params, many, context):
        if 'FROM "runs_run"' in sql:
            plans.append(str(execute(f"EXPLAIN QUERY PLAN {sql}", params, many, context).fetchall()))
        return execute(sql, params, many, context)

    with connection.execute_wrapper(explain):
        read(owner)

    for index, plan in zip(indexes, plans, strict=True):
        assert index in plan
        assert "TEMP B-TREE" not in plan
