"""Deleting captured calls. The ledger keeps what they cost."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from playground.files.models import Attachment
from playground.files.store import delete_attachments
from playground.gateway.models import Capture, Token
from playground.runs.models import Run, Thread, Turn
from playground.runs.service import stop_runs

PURGE_CALLS_EVERY_SECONDS = 600
CALLS_AT_ONCE = 50


def delete_calls(ids: Collection[int]) -> None:
    stop_runs(Run.objects.filter(pk__in=ids))
    with transaction.atomic():
        threads = list(Turn.objects.filter(pk__in=ids).values_list("thread", flat=True))
        file_ids = list(Attachment.objects.filter(uses__turn__thread__in=threads).values_list("pk", flat=True))
        Thread.objects.filter(pk__in=threads).delete()
        delete_attachments(Attachment.objects.filter(pk__in=file_ids, uses=None))


def purge_calls() -> bool:
    """Returns whether there may be more."""
    expired = list(Capture.objects.filter(expires_at__lte=timezone.now()).values_list("pk", flat=True)[:CALLS_AT_ONCE])
    if expired:
        delete_calls(expired)
    Token.objects.filter(revoked_at__isnull=False, captures=None).delete()
    return len(expired) == CALLS_AT_ONCE
