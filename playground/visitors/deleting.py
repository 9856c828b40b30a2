from functools import partial
from typing import Any

from django.db import transaction

from playground.conversations.models import Conversation
from playground.files.models import Attachment
from playground.files.store import delete_attachments
from playground.runs.models import Run, Thread
from playground.runs.service import stop_runs
from playground.visitors.live import announce_change
from playground.visitors.models import Visit


def stop_visitors_runs(conversation: Conversation, **signal: Any) -> None:
    transaction.on_commit(
        partial(stop_runs, Run.objects.filter(turn__thread__visit__trial__link__conversation=conversation))
    )


def delete_thread_of(instance: Visit, **signal: Any) -> None:
    """However a visit goes, by itself or with its link or conversation, its turns and files go with it."""
    stop_runs(instance.runs)
    file_ids = list(Attachment.objects.filter(uses__turn__thread=instance.thread_id).values_list("pk", flat=True))
    Thread.objects.filter(pk=instance.thread_id).delete()
    delete_attachments(Attachment.objects.filter(pk__in=file_ids, uses=None))
    announce_change(instance.visitor)
