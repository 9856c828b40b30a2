from itertools import chain
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from playground.accounts.requests import SignedInRequest
from playground.core.spreadsheets import as_csv
from playground.datasets.access import lock_editable, lock_manageable, readable_dataset
from playground.datasets.cell_files import release
from playground.datasets.forms import NewForm, PlaceForm
from playground.datasets.models import Dataset
from playground.datasets.rows import append_rows
from playground.datasets.sheet import sheet_of
from playground.files.names import clean_name

DATASETS_ON_A_PAGE = 50


@require_GET
def listing(request: SignedInRequest) -> HttpResponse:
    datasets = Dataset.readable(request.user).select_related("team").order_by("-changed_at")
    page = Paginator(datasets, DATASETS_ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "datasets/list.html", {"page": page})


@require_http_methods(["GET", "POST"])
@transaction.atomic
def new(request: SignedInRequest) -> HttpResponse:
    form = NewForm(request.user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "datasets/new.html", {"form": form}, status=422 if form.is_bound else 200)
    dataset = Dataset.objects.create(owner=request.user, **form.cleaned_data)
    append_rows(dataset, [[]])
    return redirect(dataset)


@require_GET
def grid(request: SignedInRequest, id: UUID) -> HttpResponse:
    dataset = readable_dataset(request.user, id)
    sheet = sheet_of(dataset, request.GET.get("page", ""))
    can_edit = dataset.can_edit(request.user)
    has_settings = can_edit or Dataset.manageable(request.user).filter(pk=id).exists()
    context = {"dataset": dataset, "sheet": sheet, "can_edit": can_edit, "has_settings": has_settings}
    return render(request, "datasets/grid.html", context)


@require_http_methods(["GET", "POST"])
@transaction.atomic
def settings(request: SignedInRequest, id: UUID) -> HttpResponse:
    may_move = Dataset.manageable(request.user).filter(pk=id).exists()
    dataset = lock_manageable(request.user, id) if may_move else lock_editable(request.user, id)
    data = request.POST if request.method == "POST" else None
    form = PlaceForm(request.user, data, may_move=may_move, initial={"name": dataset.name, "team": dataset.team_id})
    if not form.is_valid():
        context = {"dataset": dataset, "form": form, "may_move": may_move}
        return render(request, "datasets/settings.html", context, status=422 if form.is_bound else 200)
    dataset.name, dataset.team = form.cleaned_data["name"], form.cleaned_data["team"]
    if dataset.team is None:
        dataset.owner = request.user
    dataset.save()
    return redirect(dataset)


@require_POST
@transaction.atomic
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    dataset = lock_manageable(request.user, id)
    release(list(dataset.files.values_list("pk", flat=True)))
    dataset.delete()
    messages.success(request, _("The dataset “%(name)s” was deleted.") % {"name": dataset.name})
    return redirect("datasets:list")


@require_GET
def download(request: SignedInRequest, id: UUID) -> HttpResponse:
    dataset = readable_dataset(request.user, id)
    names = {str(id): name for id, name in dataset.files.values_list("pk", "attachment__name")}
    rows = (
        [cell if isinstance(cell, str) else names.get(cell["file"], "") for cell in cells]
        for cells in dataset.rows.values_list("cells", flat=True).iterator()
    )
    response = HttpResponse(as_csv(chain([dataset.columns], rows)), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, clean_name(f"{dataset.name}.csv")) or ""
    return response
