"""What becomes of the runs that a stopped or killed server left behind."""

from collections.abc import Callable

from django.core.exceptions import ValidationError

from playground.connections.catalog import model_facts
from playground.gemini.errors import Failure, Kind
from playground.gemini.facts import built_in_facts
from playground.gemini.protocols import ADAPTERS
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.runs.closing import conclude, save_ending, with_audio_gathered
from playground.runs.events import Event, Progress
from playground.runs.jobs import Job, job_to_follow
from playground.runs.ledger.entries import close_abandoned
from playground.runs.media import ReplyMedia
from playground.runs.models import Run


def recover_orphans(worker: str, adopt: Callable[[Run, Job, Progress, ReplyMedia], None]) -> None:
    """Hand over background runs that can be followed. End the others with all that their saved events hold."""
    close_abandoned()
    for run in Run.objects.filter(status=Status.RUNNING).select_related("turn", "user", "connection"):
        batches = run.batches.order_by("pk").values_list("events", flat=True)
        progress = Progress(run.turn.protocol, (Event(*event) for events in batches for event in events))
        media = ReplyMedia(run, ADAPTERS[run.turn.protocol])
        media.load()
        if run.is_background and progress.fold.stored() and (job := _job_of(run)):
            Run.objects.filter(pk=run.pk).update(worker=worker)
            adopt(run, job, progress, media)
        else:
            _settle(run, with_audio_gathered(run, progress, media))


def _job_of(run: Run) -> Job | None:
    try:
        return job_to_follow(run.user, run.connection, Settings(**run.settings)) if run.connection else None
    except ValidationError:
        return None


def _settle(run: Run, progress: Progress) -> None:
    facts = model_facts(run.connection, run.model) if run.connection else built_in_facts(run.model)
    progress.fold.conclude()
    if run.stop_requested:
        conclude(run, progress, facts, Status.STOPPED, None)
    else:
        conclude(run, progress, facts, Status.INTERRUPTED, Failure(Kind.SHUTDOWN))
    run.total_ms = progress.events[-1].at_ms if progress.events else None
    save_ending(run, progress, facts)
