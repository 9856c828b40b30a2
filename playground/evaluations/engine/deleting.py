"""An evaluation that is nobody's cannot be reached. Its rows then go a few at a time, so no lock is held for long."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from playground.datasets.models import CellFile
from playground.evaluations.engine.changes import announce
from playground.evaluations.engine.holds import runs_in_flight
from playground.evaluations.models import Evaluation, State
from playground.files.models import Attachment
from playground.files.store import delete_attachments
from playground.runs.models import Thread, Turn, TurnFile
from playground.runs.service import stop_runs

PURGE_EVALUATIONS_EVERY_SECONDS = 30
ROWS_AT_ONCE = 200
_LONGEST_CREATION = timedelta(hours=1)


def delete(evaluation: Evaluation) -> None:
    """Its turns, runs and files go too. The ledger keeps what they cost."""
    with transaction.atomic():
        Evaluation.objects.filter(pk=evaluation.pk).update(owner=None, team=None, state=State.PAUSED)
        stop_runs(runs_in_flight(evaluation.pk))
        announce(evaluation.pk)
    while evaluation.cell_count <= ROWS_AT_ONCE and _purge_some_of(evaluation):
        pass


def purge_evaluations() -> bool:
    """Return whether there may be more. It also takes what a deleted account or an unfinished creation left."""
    is_whole = Q(cell_count__gt=0) | Q(created_at__lt=timezone.now() - _LONGEST_CREATION)
    if evaluation := Evaluation.objects.filter(is_whole, owner=None, team=None).first():
        _purge_some_of(evaluation)
    return evaluation is not None


@transaction.atomic
def _purge_some_of(evaluation: Evaluation) -> bool:
    if not Evaluation.objects.filter(pk=evaluation.pk).update(state=State.PAUSED):
        return False
    for rows in (evaluation.cells.all(), evaluation.cases.all()):
        if ids := list(rows.values_list("pk", flat=True)[:ROWS_AT_ONCE]):
            rows.filter(pk__in=ids).delete()
            return True
    # The newest first, as a turn cannot go before its children.
    turns = Turn.objects.filter(thread=evaluation.thread_id).order_by("-pk")
    turn_ids = list(turns.values_list("pk", flat=True)[:ROWS_AT_ONCE])
    if links := dict(TurnFile.objects.filter(turn__in=turn_ids).values_list("pk", "attachment")[:ROWS_AT_ONCE]):
        TurnFile.objects.filter(pk__in=links).delete()
        unused = Attachment.objects.filter(pk__in=links.values(), uses=None, versions=None)
        delete_attachments(unused.exclude(pk__in=CellFile.objects.values("pk")))
    elif turn_ids:
        Turn.objects.filter(pk__in=turn_ids).only("pk").delete()
    else:
        Evaluation.objects.filter(pk=evaluation.pk).delete()
        Thread.objects.filter(pk=evaluation.thread_id).delete()
    return bool(turn_ids)
