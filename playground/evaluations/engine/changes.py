"""How a page learns which cells have changed."""

from uuid import UUID

from django.db.models import F

from playground.core.live import push, send_after_commit
from playground.evaluations.models import Evaluation


def evaluation_group(evaluation_id: UUID) -> str:
    return f"evaluation.{evaluation_id}"


def change_push(evaluation_id: UUID) -> dict[str, str]:
    return push(evaluation=str(evaluation_id))


def next_change(evaluation_id: UUID) -> int:
    """The number for cells that this transaction changes. It locks the evaluation, so numbers commit in order."""
    evaluation = Evaluation.objects.filter(pk=evaluation_id)
    evaluation.update(changed=F("changed") + 1)
    return evaluation.values_list("changed", flat=True).get()


def announce(evaluation_id: UUID) -> None:
    send_after_commit(evaluation_group(evaluation_id), change_push(evaluation_id))
