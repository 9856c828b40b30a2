from pathlib import PurePath
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from playground.accounts.requests import SignedInRequest
from playground.core import limits
from playground.datasets.reading.files import read_table
from playground.datasets.reading.formats import is_workbook
from playground.datasets.reading.table import Findings, Table, UnreadableError
from playground.datasets.upload import saving, waiting
from playground.datasets.upload.forms import DELIMITER_NAMES, ENCODINGS, FileForm, ReadingForm, TargetForm
from playground.datasets.upload.preview import preview_of

_SAME_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8"}


@require_http_methods(["GET", "POST"])
def upload(request: SignedInRequest) -> HttpResponse:
    """`?dataset=` and `?version=` are handed on to the preview."""
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        data = file.read()
        try:
            # No correction helps a file of another kind, so it is refused here.
            is_workbook(data)
        except UnreadableError as error:
            form.add_error("file", str(error))
        else:
            id = waiting.keep(request.user, waiting.Upload(file.name, data))
            return redirect(reverse("datasets:upload_preview", args=[id], query=request.GET))
    return render(request, "datasets/upload/choose.html", {"form": form})


@require_http_methods(["GET", "POST"])
@never_cache
def preview(request: SignedInRequest, id: UUID) -> HttpResponse:
    try:
        return _preview(request, id, waiting.load(request.user, id))
    except waiting.GoneError:
        if _wants_fragment(request):
            return HttpResponseClientRefresh()
        return render(request, "datasets/upload/gone.html", {"hours": limits.DATASET_UPLOAD_HOURS}, status=404)


@require_POST
def discard(request: SignedInRequest, id: UUID) -> HttpResponse:
    waiting.discard(request.user, id)
    return redirect("datasets:upload")


def _preview(request: SignedInRequest, id: UUID, file: waiting.Upload) -> HttpResponse:
    data = request.POST if request.method == "POST" else request.GET
    reading, target = ReadingForm(data), TargetForm(request.user, data, PurePath(file.name).stem)
    is_valid = all([reading.is_valid(), target.is_valid()])
    found = Findings()
    context: dict[str, Any] = {"id": id, "file_name": file.name, "reading": reading, "target": target, "found": found}
    try:
        table = read_table(file.data, reading.choices(), found)
        context |= preview_of(table, found, target.cleaned_data.get("dataset"), target.cleaned_data.get("version"))
        if is_valid and "save" in request.POST:
            with waiting.used_up(request.user, id):
                return _save(request, target.cleaned_data, table, found)
    except UnreadableError as error:
        context["problem"] = str(error)
    except ValidationError as error:
        context["problem"] = _("%(error)s Nothing was saved.") % {"error": " ".join(error.messages)}
    reading.offer_sheets(found.sheets)
    context |= {
        "encoding": ENCODINGS.get(_SAME_AS.get(found.encoding, found.encoding), found.encoding.upper()),
        "delimiter": DELIMITER_NAMES.get(found.delimiter),
        "sheet": None if found.sheet is None else found.sheets[found.sheet],
    }
    return render(request, "datasets/upload/preview.html" + ("#result" if _wants_fragment(request) else ""), context)


def _save(request: SignedInRequest, target: dict[str, Any], table: Table, found: Findings) -> HttpResponse:
    if target["dataset"]:
        dataset = saving.append(request.user, target["dataset"], table, found.header != 0)
    else:
        dataset = saving.create(request.user, target["name"], target["team"], table)
    count = len(table.records)
    messages.success(
        request, ngettext("Added %(count)s row.", "Added %(count)s rows.", count) % {"count": f"{count:,}"}
    )
    return redirect(dataset)


def _wants_fragment(request: SignedInRequest) -> bool:
    return request.headers.get("HX-Target") == "upload-result"
