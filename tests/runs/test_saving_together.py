import asyncio

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from playground.gemini.facts import built_in_facts
from playground.runs.closing import Closing
from playground.runs.events import Progress
from playground.runs.models import Run, Spending, Thread, Turn
from playground.runs.signals import run_finished
from playground.runs.writer import Writer


def running(user, **fields):
    turn = Turn.objects.create(thread=Thread.objects.create(), role="model")
    return Run.objects.create(turn=turn, user=user, model="any", settings={}, request={}, **fields)


def test_one_ending_that_cannot_be_saved_does_not_fail_the_others(transactional_db, owner):
    runs = [running(owner, purpose="evaluation") for _ in range(3)]
    Run.objects.filter(pk=runs[2].pk).delete()

    def refuse_the_first(run, **signal):
        if run is runs[0]:
            raise ValueError

    async def save_all():
        writer = Writer()
        for run in runs:
            run.status = "failed"
        endings = [writer.save_ending(Closing(run, Progress("generate"), built_in_facts("any"))) for run in runs]
        outcomes = await asyncio.gather(*endings, return_exceptions=True)
        await writer.close()
        return outcomes

    run_finished.connect(refuse_the_first)
    try:
        fault, *are_kept = asyncio.run(save_all())
    finally:
        run_finished.disconnect(refuse_the_first)

    assert (type(fault), are_kept) == (ValueError, [True, False])
    assert list(Run.objects.order_by("pk").values_list("status", flat=True)) == ["running", "failed"]
    assert Spending.objects.count() == 2


def test_the_runs_of_guests_keep_their_purpose_through_the_migration(transactional_db, owner):
    running(owner)
    running(owner, purpose="guest")
    executor = MigrationExecutor(connection)
    migration = executor.loader.get_migration("runs", "0006_purpose")
    before = executor.loader.project_state(("runs", "0005_byline"))

    with connection.schema_editor() as editor:
        migration.unapply(before.clone(), editor)
    flags = list(before.apps.get_model("runs", "Run").objects.order_by("pk").values_list("is_for_guest", flat=True))
    with connection.schema_editor() as editor:
        migration.apply(before, editor)

    assert flags == [False, True]
    assert list(Run.objects.order_by("pk").values_list("purpose", flat=True)) == ["", "guest"]
