"""The spending cap. Each call sets aside the most that it can cost, and cannot write more than that."""

from decimal import Decimal
from functools import cache
from math import ceil
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from playground.evaluations.models import Evaluation, Hold
from playground.gemini.estimates import estimate_input_tokens
from playground.gemini.output_limits import candidate_count, service_tier
from playground.gemini.reply import Status
from playground.gemini.usage import Usage
from playground.runs.jobs import Job
from playground.runs.ledger.pricing import cost_at_most
from playground.runs.ledger.reserving import LONG_ANSWER_TOKENS, most_for, output_range, sizes_of
from playground.runs.models import Run, Spending

# The count of input tokens is rough.
INPUT_MARGIN = 1.5


class Share(NamedTuple):
    dollars: Decimal = Decimal()
    output_allowance: int | None = None


def runs_in_flight(evaluation_id: UUID) -> QuerySet[Run]:
    return Run.objects.filter(pk__in=Hold.objects.filter(evaluation=evaluation_id).values("pk"))


class Purse:
    """Make it with the evaluation locked. It adds to `spent` what the ledger has charged since the last time."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        holds = dict(Hold.objects.filter(evaluation=evaluation).values_list("pk", "dollars"))
        ended = Spending.objects.filter(run_id__in=holds).exclude(status=Status.RUNNING)
        if charges := dict(ended.values_list("run_id", "cost")):
            evaluation.spent += sum(filter(None, charges.values()), Decimal())
            Hold.objects.filter(pk__in=holds.keys() & charges.keys()).delete()
        self._held = [dollars for run_id, dollars in holds.items() if run_id not in charges]

    @property
    def has_calls_in_flight(self) -> bool:
        return bool(self._held)

    def share_for(self, job: Job, needs_room: bool) -> Share | None:
        """None if the cap leaves too little, at least until the calls in flight have ended."""
        if self._evaluation.cap is None:
            return Share()
        left = self._evaluation.cap - self._evaluation.spent - sum(self._held)
        request = job.request
        input_tokens = ceil(estimate_input_tokens(request, sizes_of(job.files.values())) * INPUT_MARGIN)

        @cache
        def need(allowance: int) -> Decimal:
            usage = Usage(input=input_tokens, output=allowance * candidate_count(request))
            return cost_at_most(job.facts, usage, service_tier(request.body)) or Decimal()

        least, most = output_range(request, job.facts)
        least = most if needs_room else least
        allowance = max(least, min(most, LONG_ANSWER_TOKENS), most_for(left / self._evaluation.concurrency, need, most))
        if need(allowance) > left:
            allowance = 0 if self._held else most_for(left, need, allowance)
        return Share(need(allowance), allowance) if allowance >= least else None

    def set_aside(self, share: Share) -> None:
        self._held.append(share.dollars)
