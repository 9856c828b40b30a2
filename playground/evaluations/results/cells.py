"""A cell's dialog, and what can be done in it."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from playground.accounts.requests import SignedInRequest
from playground.datasets.cell_files import file_ids
from playground.evaluations.access import editable_evaluation, readable_evaluation
from playground.evaluations.checks import describe
from playground.evaluations.engine.changes import announce, next_change
from playground.evaluations.models import Cell, Evaluation
from playground.evaluations.results.opening import conversation_from
from playground.evaluations.results.outcomes import can_be_overridden
from playground.evaluations.results.records import judged
from playground.files.access import readable_attachments
from playground.runs.audiences import Audience
from playground.runs.transcript import stored_reply

_TEMPLATE = "evaluations/results/cell.html"
_VERDICTS = {"passed": True, "failed": False, "undo": None}


@require_safe
def dialog(request: SignedInRequest, id: UUID, cell_id: int) -> HttpResponse:
    evaluation = readable_evaluation(request.user, id)
    cell = _cell(evaluation, cell_id)
    files = readable_attachments(request.user, file_ids(cell.case.cells))
    values = [each if isinstance(each, str) else files.get(UUID(each["file"]), "") for each in cell.case.cells]
    run = cell.run
    context = {
        "cell": cell,
        "evaluation": evaluation,
        "inputs": zip(evaluation.columns, values, strict=True),
        "reply": stored_reply(run, Audience("member")) if run and not run.is_running else "",
        "checks": judged(cell.results, [describe(check) for check in evaluation.checks]),
        "can_override": can_be_overridden(cell) and evaluation.can_edit(request.user),
    }
    return render(request, _TEMPLATE, context)


@require_POST
def override(request: SignedInRequest, id: UUID, cell_id: int) -> HttpResponse:
    evaluation = editable_evaluation(request.user, id)
    if request.POST.get("verdict") not in _VERDICTS:
        return HttpResponseBadRequest()
    with transaction.atomic():
        changed = next_change(evaluation.pk)
        cell = _cell(evaluation, cell_id)
        # A verdict is on the answer that was read, and a retry may have brought another.
        is_current = can_be_overridden(cell) and str(cell.run_id) == request.POST.get("run")
        if is_current:
            cell.override, cell.changed = _VERDICTS[request.POST["verdict"]], changed
            cell.overridden_by = None if cell.override is None else request.user
            cell.save(update_fields=["override", "overridden_by", "changed"])
            announce(evaluation.pk)
    context = {"cell": cell, "evaluation": evaluation, "can_override": is_current, "is_outdated": not is_current}
    response = render(request, f"{_TEMPLATE}#verdict", context, status=200 if is_current else 422)
    return trigger_client_event(response, "verdict-changed")


@require_POST
def open_in_workbench(request: SignedInRequest, id: UUID, cell_id: int) -> HttpResponse:
    evaluation = readable_evaluation(request.user, id)
    cell = _cell(evaluation, cell_id)
    if cell.run is None or cell.run.is_running:
        messages.warning(request, _("That cell has no reply yet. Open it when it has finished."))
        return redirect(evaluation)
    return redirect(conversation_from(request.user, cell, cell.run))


def _cell(evaluation: Evaluation, cell_id: int) -> Cell:
    return get_object_or_404(
        evaluation.cells.select_related("case", "variant", "run__turn", "overridden_by"), pk=cell_id
    )
