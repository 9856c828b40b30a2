"""The dialog that adds one row, from values that some other page proposes."""

from uuid import UUID

from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest
from playground.datasets.cell_files import file_ids
from playground.datasets.columns import add_columns, check_names, match
from playground.datasets.commands import command_in, field, refusing
from playground.datasets.forms import NameForm
from playground.datasets.models import Cell, Dataset
from playground.datasets.rows import append_rows
from playground.datasets.sheet import described
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject


def dialog(request: SignedInRequest, values: dict[str, Cell], post_url: str) -> HttpResponse:
    """A GET draws the dialog and a POST adds its row, so `post_url` leads to a view that calls this again.

    The user must be allowed to read the files among `values`. `js/dataset-adding.js` opens a button's `data-url`.
    """
    if request.method == "POST":
        return _add(request.user, values, command_in(request.body))
    datasets = list(Dataset.editable(request.user).select_related("team").order_by("-changed_at"))
    proposal = {
        "values": list(values.items()),
        "files": described(Attachment.objects.filter(pk__in=file_ids(values.values()))),
        "datasets": {
            str(each.pk): {"columns": each.columns, "matches": list(match(values, each.columns).values())}
            for each in datasets
        },
    }
    return render(request, "datasets/_adding.html", {"datasets": datasets, "proposal": proposal, "url": post_url})


@refusing
@transaction.atomic
def _add(user: User, proposed: dict[str, Cell], command: object) -> JsonObject:
    entries = field(command, "cells", list)
    names = [field(entry, "column", str) for entry in entries]
    if not names:
        raise ValidationError(_("Every value is left out. Choose a column for at least one."))
    if len(set(names)) < len(names):
        raise ValidationError(_("Two values go to the same column. Choose another for one of them."))
    check_names(names)
    cells = dict(zip(names, (entry.get("value") for entry in entries), strict=True))
    if not all(isinstance(cell, str) or cell in proposed.values() for cell in cells.values()):
        raise BadRequest
    dataset = _chosen(user, field(command, "dataset", str)) or _created(user, field(command, "name", str))
    if new := [name for name in names if name not in dataset.columns]:
        add_columns(dataset, new)
    append_rows(dataset, [[cells.get(column, "") for column in dataset.columns]])
    told = _("Added as row %(number)d of") % {"number": dataset.row_count}
    return {"told": told, "name": dataset.name, "url": f"{dataset.get_absolute_url()}?page={dataset.row_count}"}


def _chosen(user: User, id: str) -> Dataset | None:
    if not id:
        return None
    try:
        return Dataset.editable(user).select_for_update().get(pk=UUID(id))
    except (ValueError, Dataset.DoesNotExist):
        raise ValidationError(_("That dataset is gone, or you may no longer change it. Choose another.")) from None


def _created(user: User, name: str) -> Dataset:
    form = NameForm({"name": name})
    if not form.is_valid():
        raise ValidationError(form.errors["name"].as_data())
    return Dataset.objects.create(owner=user, name=form.cleaned_data["name"])
