"""Storing a plan as an evaluation whose cells wait."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.core import limits
from playground.datasets.models import Cell as RowCell
from playground.datasets.models import Dataset
from playground.evaluations.engine.plans import Plan, VariantPlan
from playground.evaluations.engine.requests import files_for, stored_turns, without_side_effects
from playground.evaluations.models import Case, Cell, Evaluation, Variant
from playground.gemini.prompts import prompt_content
from playground.runs.models import Origin, Thread, Turn, TurnFile
from playground.runs.written import store_written, written_run

CELLS_AT_ONCE = 1000


def create(user: User, plan: Plan) -> Evaluation:
    """It is paused until it is started. Raises ValidationError.

    Many short transactions store it. It is nobody's until the last, so one that a crash cuts short is purged.
    """
    _check(plan)
    rows = _rows_of(plan.dataset)
    with transaction.atomic():
        evaluation = Evaluation.objects.create(
            name=plan.name[: limits.TITLE_CHARACTERS],
            dataset=plan.dataset,
            thread=Thread.objects.create(),
            columns=plan.dataset.columns,
            mapping=plan.mapping,
            checks=plan.checks,
            repeats=plan.repeats,
            concurrency=max(1, min(plan.concurrency, limits.EVALUATION_CONCURRENCY)),
            cap=plan.cap,
            started_by=user,
        )
        variants = [_store_variant(user, evaluation, position, each) for position, each in enumerate(plan.variants)]
        # A file stays for as long as a turn holds it, whatever becomes of the dataset.
        holder = Turn.objects.create(thread=evaluation.thread, author=user, role="user", content=prompt_content(""))
    cases = (Case(evaluation=evaluation, position=position, cells=cells) for position, cells in enumerate(rows))
    while some := list(islice(cases, max(1, CELLS_AT_ONCE // (len(variants) * plan.repeats)))):
        evaluation.cell_count += _store_cases(evaluation, variants, some, holder)
    evaluation.owner, evaluation.team = user, plan.team
    evaluation.save(update_fields=["owner", "team", "cell_count"])
    return evaluation


def _check(plan: Plan) -> None:
    if not plan.dataset.row_count:
        raise ValidationError(_("The dataset has no rows. Add some first."))
    if not 1 <= len(plan.variants) <= limits.EVALUATION_VARIANTS or not 1 <= plan.repeats <= limits.REPEATS:
        message = _("An evaluation has 1 to %(variants)d variants and 1 to %(repeats)d repeats.")
        raise ValidationError(message % {"variants": limits.EVALUATION_VARIANTS, "repeats": limits.REPEATS})
    if plan.dataset.row_count * len(plan.variants) * plan.repeats > limits.EVALUATION_CELLS:
        message = _("An evaluation has at most %(limit)s cells. Use fewer rows, variants or repeats.")
        raise ValidationError(message % {"limit": f"{limits.EVALUATION_CELLS:,}"})
    for variant in plan.variants:
        if not variant.messages or variant.messages[-1].role != "user":
            raise ValidationError(_("%(label)s does not end with a prompt to answer.") % {"label": variant.label})


def _rows_of(dataset: Dataset) -> Iterator[list[RowCell]]:
    """A page at a time: SQLite refuses a write on a connection whose open read has fallen behind."""
    last, columns = -1, dataset.columns
    while page := list(dataset.rows.filter(position__gt=last).values_list("position", "cells")[:CELLS_AT_ONCE]):
        if not Dataset.objects.filter(pk=dataset.pk, columns=columns).exists():
            raise ValidationError(_("The dataset's columns have just been changed. Try again."))
        last = page[-1][0]
        yield from (cells for _position, cells in page)


def _store_variant(user: User, evaluation: Evaluation, position: int, plan: VariantPlan) -> Variant:
    settings, turn = without_side_effects(plan.settings), None
    for message in plan.messages:
        turn = Turn.objects.create(
            thread=evaluation.thread,
            parent=turn,
            author=user,
            role=message.role,
            protocol=message.protocol,
            content=message.content,
        )
        if message.role != "user":
            origin = Origin.WRITTEN if message.is_written else Origin.CARRIED
            store_written([written_run(turn, user, origin, replace(settings, variables={}))])
        held = str(message.content)
        TurnFile.objects.bulk_create(
            TurnFile(turn=turn, attachment=file) for file in plan.files if (file.uri or str(file.pk)) in held
        )
    assert turn
    return Variant.objects.create(
        evaluation=evaluation,
        position=position,
        label=plan.label,
        version=plan.version,
        connection=plan.connection,
        settings=settings.to_json(),
        turns=stored_turns(plan.messages),
        prompt=turn,
    )


@transaction.atomic
def _store_cases(evaluation: Evaluation, variants: list[Variant], cases: list[Case], holder: Turn) -> int:
    """Cells are taken in the order of their ids, so the variants advance together."""
    Case.objects.bulk_create(cases)
    TurnFile.objects.bulk_create(TurnFile(turn=holder, attachment=file) for file in files_for(cases).values())
    cells = Cell.objects.bulk_create(
        Cell(evaluation_id=evaluation.pk, case_id=case.pk, variant_id=variant.pk, repeat=repeat)
        for case in cases
        for repeat in range(evaluation.repeats)
        for variant in variants
    )
    return len(cells)
