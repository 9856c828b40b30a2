"""An evaluation's one transaction: it saves the cells that have ended and starts the next calls, all in bulk."""

from dataclasses import dataclass, field
from time import monotonic
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from playground.core.bulk import update_rows
from playground.evaluations.engine.asking import Ask, Outbox, Permit
from playground.evaluations.engine.claiming import Claim, Queue
from playground.evaluations.engine.commands import wait_again
from playground.evaluations.engine.holds import Purse, runs_in_flight
from playground.evaluations.engine.outcomes import OUTCOME_FIELDS
from playground.evaluations.engine.pacing import Pause
from playground.evaluations.models import PENDING, Cell, CellState, Evaluation, State

PERMIT_SECONDS = 1
LEASE_CHECK_SECONDS = 10
_PROGRESS_FIELDS = ["state", "reason", "spent", "changed", "started_at", "finished_at"]


@dataclass
class Step:
    finished: list[Cell]
    questions: list[Ask]
    pauses: list[Pause]
    held: list[int]
    """The cells that this process has."""
    wanted: int
    """How many more it has room for."""

    claims: list[Claim] = field(default_factory=list)
    state: str = State.PAUSED
    was_queued: bool = False
    has_news: bool = False
    to_stop: list[int] | None = None
    """Runs that were cancelled. None stands for all, once the evaluation is gone."""


class Stepper:
    def __init__(self, evaluation: Evaluation, worker: str) -> None:
        self._id: UUID = evaluation.pk
        self._worker, self._queue = worker, Queue(evaluation, worker)
        self._permit: Permit | None = None
        self._permit_ends = self._leases_due = 0.0

    @transaction.atomic
    def take(self, step: Step) -> None:
        """Fills in the rest of `step`."""
        evaluation = Evaluation.objects.select_for_update().filter(pk=self._id).first()
        if evaluation is None:
            return
        before, change = _progress(evaluation), evaluation.changed + 1
        if evaluation.state == State.QUEUED:
            evaluation.state, evaluation.started_at = State.RUNNING, timezone.now()
            step.was_queued, self._permit = True, None
        count = self._save_finished(evaluation, step, change)
        purse = Purse(evaluation)
        if evaluation.is_active and (step.questions or step.wanted):
            self._send(evaluation, step, Outbox(evaluation, purse, self._worker), change)
        if count or step.claims:
            evaluation.changed = change
        if evaluation.is_active and not step.claims and not evaluation.cells.filter(state__in=PENDING).exists():
            evaluation.state, evaluation.finished_at = State.DONE, timezone.now()
        stopped = runs_in_flight(self._id).filter(stop_requested=True).values_list("pk", flat=True)
        step.state, step.to_stop = evaluation.state, [] if evaluation.is_active else list(stopped)
        step.has_news = _progress(evaluation) != before
        if step.has_news:
            update_rows([evaluation], _PROGRESS_FIELDS)

    def _save_finished(self, evaluation: Evaluation, step: Step, change: int) -> int:
        cells = self._queue.still_held(step.finished)
        for cell in cells:
            cell.changed = change
        update_rows(cells, [*OUTCOME_FIELDS, "changed"])
        count = len(cells)
        for pause in step.pauses:
            count += wait_again(evaluation.cells.filter(pk__in=pause.cell_ids, state=CellState.ERROR), change)
            if evaluation.is_active and evaluation.cells.filter(state__in=PENDING).exists():
                evaluation.state, evaluation.reason = State.PAUSED, pause.reason
        if monotonic() > self._leases_due:
            count += self._queue.tend_leases(step.held, change)
            self._leases_due = monotonic() + LEASE_CHECK_SECONDS
        return count

    def _room(self, evaluation: Evaluation, step: Step) -> int:
        """Its limit on calls at once holds for all processes together."""
        if not settings.IS_CLUSTERED:
            return step.wanted
        running = evaluation.cells.filter(state=CellState.RUNNING).count()
        return max(0, min(step.wanted, evaluation.concurrency - running))

    def _send(self, evaluation: Evaluation, step: Step, outbox: Outbox, change: int) -> None:
        try:
            if self._permit is None or monotonic() > self._permit_ends:
                self._permit, self._permit_ends = Permit(evaluation), monotonic() + PERMIT_SECONDS
            permit = self._permit

            # Answers that are paid for are graded before any more are bought.
            if all(outbox.add(ask, ask.job_from(permit.maker_for(ask))) for ask in step.questions) and step.wanted:
                for claim in self._queue.offer(self._room(evaluation, step)):
                    if not (claim.answer or claim.refusal or _admit(claim, permit, outbox)):
                        break
                    step.claims.append(claim)
        except ValidationError as refusal:
            evaluation.state, evaluation.reason = State.PAUSED, " ".join(refusal.messages)
        if step.claims:
            self._queue.take([claim.ask.cell for claim in step.claims], change)
        outbox.save()


def _admit(claim: Claim, permit: Permit, outbox: Outbox) -> bool:
    maker = permit.maker_for(claim.ask)
    try:
        job = claim.ask.job_from(maker)
    except ValidationError as refusal:
        claim.refusal = " ".join(refusal.messages)
        return True
    return outbox.add(claim.ask, job)


def _progress(evaluation: Evaluation) -> list[object]:
    return [getattr(evaluation, name) for name in _PROGRESS_FIELDS]
