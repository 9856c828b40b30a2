"""What the grid's script asks for. Those that change its shape answer with the page named in the query."""

from collections.abc import Callable, Sequence
from functools import wraps
from uuid import UUID

from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.core import limits
from playground.datasets import columns, pasting, rows
from playground.datasets.access import editable_dataset, lock_editable, readable_dataset
from playground.datasets.cell_files import file_ids, hold, release
from playground.datasets.cells import Change, Outcome, change_cells
from playground.datasets.commands import command_in, field, refusing
from playground.datasets.models import Dataset
from playground.datasets.sheet import PAGE_ROWS, described, sheet_of
from playground.files.models import Attachment
from playground.files.store import store_upload
from playground.gemini.json_types import JsonObject


def _edit(change: Callable[[Dataset, object, str], JsonObject]) -> Callable[..., HttpResponse]:
    """`change` gets the locked dataset, the request's JSON and the page. All of it happens, or none."""

    @require_POST
    @refusing
    @transaction.atomic
    @wraps(change)
    def view(request: SignedInRequest, id: UUID) -> JsonObject:
        return change(lock_editable(request.user, id), command_in(request.body), request.GET.get("page", ""))

    return view


@require_GET
def sheet(request: SignedInRequest, id: UUID) -> HttpResponse:
    return JsonResponse({"sheet": sheet_of(readable_dataset(request.user, id), request.GET.get("page", ""))})


@_edit
def save_cells(dataset: Dataset, command: object, page: str) -> JsonObject:
    changes = [
        Change(field(each, "row", int), field(each, "column", int), each.get("was"), field(each, "value", str))
        for each in _some(command, "changes")
    ]
    return _told(change_cells(dataset, changes))


@require_POST
@refusing
def save_file(request: SignedInRequest) -> JsonObject:
    try:
        id = UUID(request.POST.get("dataset", ""))
    except ValueError:
        raise Http404 from None
    editable_dataset(request.user, id)
    command = command_in(request.POST.get("change", ""))
    row, column, name = field(command, "row", int), field(command, "column", int), field(command, "name", str)
    if "file" not in request.FILES:
        raise BadRequest
    attachment = store_upload(request.user, name, request.FILES.getlist("file")[0])
    is_kept = False
    try:
        with transaction.atomic():
            dataset = lock_editable(request.user, id)
            [outcome] = change_cells(dataset, [Change(row, column, command.get("was"), hold(dataset, attachment))])
        is_kept = not outcome.problem
    finally:
        if not is_kept:
            release([attachment.pk])
    return _told([outcome])


@_edit
def add_row(dataset: Dataset, command: object, page: str) -> JsonObject:
    rows.append_rows(dataset, [[]])
    return {"sheet": sheet_of(dataset, str(dataset.row_count))}


@_edit
def reach_rows(dataset: Dataset, command: object, page: str) -> JsonObject:
    """See that a row has enough others below it. Unlike adding a row, this can be sent twice."""
    count = field(command, "count", int)
    if count > limits.DROPPED_FILES:
        raise ValidationError(_("Drop at most %(limit)d files at once.") % {"limit": limits.DROPPED_FILES})
    found = rows.rows_from(dataset, field(command, "row", int), count)
    return {"rows": [{"id": row.pk, "cells": row.cells} for row in found], "sheet": sheet_of(dataset, page)}


@_edit
def delete_rows(dataset: Dataset, command: object, page: str) -> JsonObject:
    """Each row comes with the cells that its deleter saw."""
    seen = {field(each, "id", int): field(each, "cells", list) for each in _some(command, "rows")}
    if any(any(row.cells) and row.cells != seen[row.pk] for row in dataset.rows.filter(pk__in=seen)):
        problem = _("Nothing was deleted, as a row has just been changed elsewhere. Look at it, and try again.")
        return {"problem": problem, "sheet": sheet_of(dataset, page)}
    rows.delete_rows(dataset, seen)
    return {"sheet": sheet_of(dataset, page)}


@_edit
def paste(dataset: Dataset, command: object, page: str) -> JsonObject:
    block = pasting.read_block(field(command, "text", str))
    replaced = pasting.paste(dataset, field(command, "row", int), _column(dataset, command), block)
    if replaced <= field(command, "replacing", int):
        return {"sheet": sheet_of(dataset, page)}
    transaction.set_rollback(True)
    question = ngettext(
        "Pasting replaces %(count)d cell that is not empty.",
        "Pasting replaces %(count)d cells that are not empty.",
        replaced,
    )
    return {"question": question % {"count": replaced}, "replacing": replaced}


@_edit
def add_column(dataset: Dataset, command: object, page: str) -> JsonObject:
    columns.add_columns(dataset, [field(command, "name", str).strip()])
    return {"sheet": sheet_of(dataset, page)}


@_edit
def rename_column(dataset: Dataset, command: object, page: str) -> JsonObject:
    columns.rename_column(dataset, _column(dataset, command), field(command, "name", str).strip())
    return {"sheet": sheet_of(dataset, page)}


@_edit
def delete_column(dataset: Dataset, command: object, page: str) -> JsonObject:
    columns.delete_column(dataset, _column(dataset, command))
    return {"sheet": sheet_of(dataset, page)}


def _some(command: object, name: str) -> list[JsonObject]:
    found = field(command, name, list)
    if len(found) > PAGE_ROWS:
        raise BadRequest
    return found


def _column(dataset: Dataset, command: object) -> int:
    key = field(command, "column", int)
    if key not in dataset.column_keys:
        raise ValidationError(_("That column has been deleted. Reload the page."))
    return dataset.column_keys.index(key)


def _told(outcomes: Sequence[Outcome]) -> JsonObject:
    files = Attachment.objects.filter(pk__in=file_ids(outcome.now or "" for outcome in outcomes))
    told = [{"now": each.now, "problem": each.problem, "isConflict": each.is_conflict} for each in outcomes]
    return {"outcomes": told, "files": described(files)}
