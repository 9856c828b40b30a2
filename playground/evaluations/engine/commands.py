"""What people ask of an evaluation. Each only changes the database, where a server finds the work."""

from decimal import Decimal
from types import EllipsisType

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.core.live import send_after_commit
from playground.evaluations.engine.changes import announce, next_change
from playground.evaluations.engine.creating import create
from playground.evaluations.engine.deleting import delete
from playground.evaluations.engine.holds import runs_in_flight
from playground.evaluations.engine.plans import Plan, VariantPlan
from playground.evaluations.engine.requests import template_files, template_of
from playground.evaluations.models import ACTIVE, Cell, CellState, Evaluation, State, Variant
from playground.gemini.settings import Settings
from playground.runs.service import stop_runs

__all__ = ["Plan", "VariantPlan", "cancel", "create", "delete", "resume", "retry_errors", "retry_failed"]
__all__ += ["run_again", "start"]

ENGINES = "evaluation-engines"


def start(evaluation: Evaluation, user: User | None = None) -> None:
    """The runs will be the user's; without one, its maker's. One that is under way stays as it is."""
    changes = {"state": State.QUEUED, "reason": "", "finished_at": None} | ({"started_by": user} if user else {})
    Evaluation.objects.filter(pk=evaluation.pk).exclude(state__in=ACTIVE).update(**changes)
    evaluation.refresh_from_db()
    announce(evaluation.pk)
    send_after_commit(ENGINES, {"type": "wake"})


def cancel(evaluation: Evaluation) -> None:
    """Calls in flight are stopped, and their cells wait again."""
    with transaction.atomic():
        Evaluation.objects.filter(pk=evaluation.pk, state__in=ACTIVE).update(state=State.PAUSED, reason=_("Cancelled."))
        stop_runs(runs_in_flight(evaluation.pk))
        announce(evaluation.pk)
    evaluation.refresh_from_db()


@transaction.atomic
def resume(evaluation: Evaluation, user: User, cap: Decimal | EllipsisType | None = ...) -> None:
    """A cap of None removes it."""
    if cap is not ...:
        Evaluation.objects.filter(pk=evaluation.pk).update(cap=cap)
    start(evaluation, user)


@transaction.atomic
def retry_errors(evaluation: Evaluation, user: User) -> int:
    """Return how many cells wait again. An answer that only the judge failed on is kept, and graded again."""
    return _again(evaluation, user, evaluation.cells.filter(state=CellState.ERROR, override=None))


@transaction.atomic
def retry_failed(evaluation: Evaluation, user: User) -> int:
    """Return how many cells will be sent again: those that failed, by their checks or by a person's verdict."""
    cells = evaluation.cells.filter(Q(state=CellState.FAILED, override=None) | Q(override=False))
    return _again(evaluation, user, cells, run=None)


def _again(evaluation: Evaluation, user: User, cells: QuerySet[Cell], **changes: None) -> int:
    count = wait_again(cells, next_change(evaluation.pk), **changes)
    if count:
        start(evaluation, user)
    return count


def wait_again(cells: QuerySet[Cell], change: int, **changes: None) -> int:
    blank = dict.fromkeys(["override", "overridden_by", "cost", "total_ms", "first_token_ms"])
    return cells.update(state=CellState.WAITING, answer="", note="", results=[], changed=change, **blank, **changes)


def run_again(evaluation: Evaluation, user: User) -> Evaluation:
    """Queue a new one like it, on the dataset as it is now. Raises ValidationError."""
    dataset = evaluation.dataset
    if dataset is None or not dataset.readable(user).filter(pk=dataset.pk).exists():
        raise ValidationError(_("The dataset has been deleted, or is not one that you may read."))
    dataset.refresh_from_db()
    used = {name: evaluation.columns[index] for name, index in evaluation.mapping.items() if index is not None}
    for column in [*used.values(), *(check["column"] for check in evaluation.checks if check.get("column"))]:
        if column not in dataset.columns:
            raise ValidationError(_("The dataset no longer has the column “%(name)s”.") % {"name": column})
    plan = Plan(
        name=evaluation.name,
        dataset=dataset,
        variants=[_plan_of(variant) for variant in evaluation.variants.select_related("connection", "version")],
        mapping={name: dataset.columns.index(column) for name, column in used.items()},
        checks=evaluation.checks,
        repeats=evaluation.repeats,
        concurrency=evaluation.concurrency,
        cap=evaluation.cap,
        team=evaluation.team,
    )
    fresh = create(user, plan)
    start(fresh, user)
    return fresh


def _plan_of(variant: Variant) -> VariantPlan:
    settings, files = Settings(**variant.settings), template_files(variant)
    return VariantPlan(variant.label, variant.connection, settings, template_of(variant), files, variant.version)
