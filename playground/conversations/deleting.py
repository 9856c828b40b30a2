from django.db import transaction

from playground.conversations.live import check_access_again
from playground.conversations.models import Conversation, Seat
from playground.files.forms import attachments_in_order
from playground.files.models import Attachment
from playground.files.store import delete_attachments
from playground.runs.models import Run, Thread
from playground.runs.service import delete_upstream, stop_runs


def delete_conversation(conversation: Conversation) -> None:
    """Delete its turns, runs and files too, and what upstreams store of it. The ledger keeps what they cost."""
    runs = Run.objects.filter(turn__thread=conversation.thread_id)
    stop_runs(runs)
    with transaction.atomic():
        delete_upstream(runs)
        files = Attachment.objects.filter(uses__turn__thread=conversation.thread_id)
        file_ids = list(files.values_list("pk", flat=True))
        for seat in Seat.objects.filter(lane__conversation=conversation).select_related("user"):
            file_ids += [file.pk for file in attachments_in_order(seat.user, seat.draft.get("attachments", []))]
        if conversation.team_id:
            check_access_again(conversation.pk)
        Thread.objects.filter(pk=conversation.thread_id).delete()
        delete_attachments(Attachment.objects.filter(pk__in=file_ids, uses=None))
