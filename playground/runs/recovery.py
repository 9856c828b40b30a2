"""What becomes of the runs that a stopped or killed server left behind."""

import logging
from collections.abc import Callable, Collection
from functools import partial

from django.core.exceptions import ValidationError
from django.db import OperationalError, transaction

from playground.connections.catalog import model_facts
from playground.gemini.errors import Failure, Kind
from playground.gemini.facts import built_in_facts
from playground.gemini.protocols import ADAPTERS
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.runs.closing import conclude, save_ending, with_audio_gathered
from playground.runs.events import Progress
from playground.runs.jobs import Job, job_to_follow
from playground.runs.journal import saved_events
from playground.runs.leases import orphaned
from playground.runs.media import ReplyMedia
from playground.runs.models import Run, Spending

logger = logging.getLogger(__name__)

Adopt = Callable[[Run, Job, Progress, ReplyMedia], None]


def recover_orphans(worker: str, adopt: Adopt, busy: Collection[int] = ()) -> set[str]:
    """Hand over background runs that can be followed. End the others with all that their saved events hold.

    `busy` are runs that this process has not yet let go of. Return the workers from which runs were taken.
    """
    gone = set()
    orphans = Run.objects.filter(orphaned(), status=Status.RUNNING).exclude(pk__in=busy).exclude(worker=worker)
    for run_id, former in list(orphans.values_list("pk", "worker")):
        try:
            # Taking and ending a run are one transaction, so a failure leaves it to be taken again.
            with transaction.atomic():
                if list(orphans.filter(pk=run_id, worker=former).select_for_update(skip_locked=True).values_list("pk")):
                    Run.objects.filter(pk=run_id).update(worker=worker)
                    _recover(run_id, adopt)
                    gone.add(former)
        except OperationalError:
            raise
        except Exception:
            logger.exception("Run %s could not be recovered", run_id)
    return gone


def _recover(run_id: int, adopt: Adopt) -> None:
    run = Run.objects.select_related("turn", "user", "connection").get(pk=run_id)
    progress = Progress(run.turn.protocol, saved_events(run.pk))
    media = ReplyMedia(run, ADAPTERS[run.turn.protocol])
    media.load()
    if run.is_background and progress.fold.stored() and (job := _job_of(run)):
        Spending.objects.filter(run_id=run.pk).update(worker=run.worker)
        transaction.on_commit(partial(adopt, run, job, progress, media))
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
