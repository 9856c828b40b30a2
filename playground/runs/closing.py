"""Writing down how a run ended."""

from collections.abc import Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction

from playground.core.bulk import update_rows
from playground.gemini.errors import Failure
from playground.gemini.facts import ModelFacts
from playground.gemini.prices import estimate_cost
from playground.gemini.reply import Status
from playground.gemini.usage import Usage
from playground.runs.events import Progress, pack
from playground.runs.ledger.entries import entry_for, settle
from playground.runs.media import ReplyMedia
from playground.runs.models import Bill, EventBatch, EventLog, Run, Turn
from playground.runs.signals import run_finished

_BILL_FIELDS = [field.name for field in Bill._meta.fields]
_ENDING_FIELDS = [*_BILL_FIELDS, "status", "failure", "verdicts", "first_token_ms", "first_answer_ms", "total_ms"]
_ENDING_FIELDS += ["upstream_ids", "upstream_id", "is_unseen"]


def with_audio_gathered(run: Run, progress: Progress, media: ReplyMedia) -> Progress:
    events = media.gather_audio(progress.events)
    return progress if events is None else Progress(run.turn.protocol, events)


def conclude(run: Run, progress: Progress, facts: ModelFacts, status: Status, failure: Failure | None) -> None:
    """Fill in the ending, in memory."""
    run.status = status.value
    run.failure = asdict(failure) if failure else None
    run.upstream_ids, run.upstream_id = progress.upstream_ids, progress.searchable_id
    run.is_unseen = run.is_background and status != Status.STOPPED
    run.first_token_ms, run.first_answer_ms = progress.first_token_ms, progress.first_answer_ms

    usages = progress.fold.usages()
    total = sum(usages, Usage())
    run.input_tokens, run.cached_tokens = total.input, total.cached
    run.output_tokens, run.thinking_tokens = total.output, total.thinking
    # Each request is priced by itself, as the rate depends on the size of its prompt.
    costs = [estimate_cost(facts, usage, run.settings.get("service_tier", "")) for usage in usages]
    run.cost = sum(filter(None, costs), Decimal()) if costs and None not in costs else None


class Closing(NamedTuple):
    run: Run
    progress: Progress
    facts: ModelFacts


def save_ending(run: Run, progress: Progress, facts: ModelFacts) -> bool:
    return run.pk in save_endings([Closing(run, progress, facts)])


def save_endings(endings: Sequence[Closing]) -> set[int]:
    """Return the runs that were not deleted meanwhile, with their conversation. The ledger is written for all.

    Nothing is written for a run that another process has taken over.
    """
    turns = {run.pk: Turn(pk=run.pk, content=progress.fold.content()) for run, progress, _ in endings}
    logs = {run.pk: EventLog(run_id=run.pk, packed=pack(progress.events)) for run, progress, _ in endings}
    entries = {ending.run.pk: entry_for(*ending) for ending in endings}
    with transaction.atomic():
        rows = Run.objects.select_for_update().filter(pk__in=turns).order_by("pk")
        stored = {run_id: (worker, status) for run_id, worker, status in rows.values_list("pk", "worker", "status")}
        # One that has ended under this process's name was saved by a commit whose answer was lost.
        kept = {run.pk for run, _, _ in endings if stored.get(run.pk) == (run.worker, Status.RUNNING)}
        for run, _, _ in endings:
            run.was_taken_over = run.pk in stored and stored[run.pk][0] != run.worker
        settle([entry for run_id, entry in entries.items() if run_id in kept or run_id not in stored])
        update_rows([ending.run for ending in endings if ending.run.pk in kept], _ENDING_FIELDS)
        update_rows([turns[run_id] for run_id in kept], ["content"])
        EventLog.objects.bulk_create(logs[run_id] for run_id in kept)
        EventBatch.objects.filter(run_id__in=kept).delete()
        for run, progress, _ in endings:
            if run.pk in kept:
                run_finished.send(Run, run=run, reply=progress.fold.reply)
    return set(stored)
