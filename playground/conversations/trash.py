"""The trash. A conversation keeps its team and links there, but they open nothing until it is restored."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from playground.conversations.deleting import delete_conversation
from playground.conversations.live import check_access_again
from playground.conversations.models import Conversation
from playground.conversations.signals import conversation_trashed
from playground.core import limits
from playground.runs.models import Run
from playground.runs.service import stop_runs

KEPT_FOR = timedelta(days=limits.TRASH_DAYS)
PURGE_EVERY_SECONDS = 3600
PURGED_AT_ONCE = 10


def move_to_trash(conversation: Conversation) -> None:
    with transaction.atomic():
        Conversation.objects.filter(pk=conversation.pk).update(trashed_at=timezone.now())
        if conversation.team_id:
            check_access_again(conversation.pk)
        conversation_trashed.send(Conversation, conversation=conversation)
    stop_runs(Run.objects.filter(turn__thread=conversation.thread_id))


def restore(conversation: Conversation) -> None:
    Conversation.objects.filter(pk=conversation.pk).update(trashed_at=None)


def delete_for_good(trashed: QuerySet[Conversation], at_most: int | None = None) -> int:
    """Each in a transaction of its own, and none that is restored meanwhile. Returns how many there were."""
    ids = list(trashed.values_list("pk", flat=True)[:at_most])
    for id in ids:
        with transaction.atomic():
            if conversation := trashed.select_for_update().filter(pk=id).first():
                delete_conversation(conversation)
    return len(ids)


def purge_some() -> bool:
    """Returns whether there may be more."""
    expired = Conversation.objects.filter(trashed_at__lt=timezone.now() - KEPT_FOR)
    return delete_for_good(expired, PURGED_AT_ONCE) == PURGED_AT_ONCE
