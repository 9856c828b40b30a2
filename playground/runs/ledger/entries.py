"""Writing a run's one row in the ledger."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from playground.gemini.facts import ModelFacts
from playground.gemini.json_types import JsonObject, as_object
from playground.gemini.output_limits import service_tier
from playground.gemini.reply import Status
from playground.gemini.usage import Usage
from playground.runs.events import Progress
from playground.runs.leases import orphaned
from playground.runs.ledger.charges import charged_usages
from playground.runs.ledger.pricing import cost_at_most
from playground.runs.ledger.reserving import Reservation
from playground.runs.models import Run, Spending


def hold(run: Run, reservation: Reservation) -> None:
    Spending.objects.create(worker=run.worker, **_row(run, reservation.usage, reservation.cost, is_estimated=True))


class Entry(NamedTuple):
    row: JsonObject
    may_be_held: bool


def entry_for(run: Run, progress: Progress, facts: ModelFacts) -> Entry:
    usages, is_estimated = charged_usages(run, progress)
    tier = service_tier(as_object(run.request.get("body")))
    costs = [cost_at_most(facts, usage, tier) for usage in usages]
    cost = None if None in costs else sum(filter(None, costs), Decimal())
    row = _row(run, sum(usages, Usage()), cost, is_estimated or bool(cost and run.cost is None))
    return Entry(row, run.team_id is not None and run.output_allowance is not None)


def settle(entries: Sequence[Entry]) -> None:
    """Call it in the transaction that saves the runs' endings."""
    new = [
        Spending(**row)
        for row, may_be_held in entries
        if not (may_be_held and Spending.objects.filter(run_id=row["run_id"]).update(**row))
    ]
    # A run that was deleted may have been settled already, by a process that took it over.
    Spending.objects.bulk_create(new, ignore_conflicts=True)


def close_abandoned() -> None:
    """A run that was deleted, and then lost in a crash, left nothing to estimate from. It pays what it reserved."""
    held = Spending.objects.filter(orphaned(), status=Status.RUNNING)
    held.exclude(Exists(Run.objects.filter(pk=OuterRef("run_id")))).update(status=Status.INTERRUPTED)


def _row(run: Run, usage: Usage, cost: Decimal | None, is_estimated: bool) -> JsonObject:
    copied = ("user_id", "team_id", "connection_id", "model", "status", "is_simulated", "first_token_ms", "total_ms")
    return {name: getattr(run, name) for name in copied} | {
        "run_id": run.pk,
        "spent_at": run.started_at,
        "input_tokens": usage.input,
        "cached_tokens": usage.cached,
        "output_tokens": usage.output,
        "thinking_tokens": usage.thinking,
        "cost": cost,
        "is_estimated": is_estimated,
    }
