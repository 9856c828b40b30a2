"""Which files a link opens: those that its audience is shown."""

import time
from uuid import UUID

from django.core.cache import cache

from playground.files.models import Attachment
from playground.gemini.reply import Media, Status
from playground.runs.events import Progress
from playground.runs.journal import saved_events
from playground.runs.models import Run, TurnFile
from playground.sharing.branch import branch_of, shown_files
from playground.sharing.models import Link

LOOKS = 15
SECONDS_BETWEEN_LOOKS = 0.2


def file_of_branch(link: Link, id: UUID) -> Attachment | None:
    holders = set(TurnFile.objects.filter(attachment=id).values_list("turn_id", flat=True))
    on_branch = [turn_id for turn_id in branch_of(link) if turn_id in holders]
    running = Run.objects.filter(pk__in=on_branch, status=Status.RUNNING).only("pk").first()
    if running and (link.shows_thinking or _is_in_running_answer(running, str(id))):
        return Attachment.objects.filter(pk=id).first()
    return shown_files(link, on_branch).get(str(id))


def _is_in_running_answer(run: Run, id: str) -> bool:
    """A page hears of a picture up to half a second before the event that tells a draft from an answer is saved."""
    key = f"sharing.is-answer.{id}"
    for _ in range(LOOKS):
        if (is_answer := cache.get(key)) is None:
            is_answer = _saved_events_call_it_an_answer(run, id)
        if is_answer is not None:
            cache.add(key, is_answer, 60)
            return bool(is_answer)
        if not Run.objects.filter(pk=run.pk, status=Status.RUNNING).exists():
            break
        time.sleep(SECONDS_BETWEEN_LOOKS)
    return False


def _saved_events_call_it_an_answer(run: Run, id: str) -> bool | None:
    events = saved_events(run.pk)
    if not any(id in event.text for event in events):
        return None
    blocks = (block for each in Progress(run.turn.protocol, events).fold.reply.in_order() for block in each.blocks)
    return any(isinstance(block, Media) and block.attachment_id == id and not block.is_thought for block in blocks)
