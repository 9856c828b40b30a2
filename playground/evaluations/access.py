"""Who may read and change an evaluation. Forbidden and absent get the same answer."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.evaluations.models import Evaluation
from playground.runs.models import TurnFile


def readable_evaluation(user: User, id: UUID) -> Evaluation:
    return get_object_or_404(Evaluation.readable(user), pk=id)


def editable_evaluation(user: User, id: UUID) -> Evaluation:
    return get_object_or_404(Evaluation.editable(user), pk=id)


def files_in_readable_evaluations(user: User, ids: list[UUID], **signal: Any) -> list[UUID]:
    held = TurnFile.objects.filter(attachment__in=ids, turn__thread__in=Evaluation.readable(user).values("thread"))
    return list(held.values_list("attachment", flat=True).distinct())
