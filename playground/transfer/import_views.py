from typing import Any

from django import forms
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods

from playground.accounts.requests import SignedInRequest
from playground.transfer.importing import Report, import_all
from playground.transfer.sources import SourceError

REPORT_SECONDS = 3600


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class PasteField(forms.Field):
    """As typed: an error counts its lines, and NUL is no reason to refuse it."""

    widget = forms.Textarea({"rows": 12, "spellcheck": "false", "autocomplete": "off", "autofocus": True})

    def to_python(self, value: Any) -> str:
        return value or ""


class ImportForm(forms.Form):
    paste = PasteField(
        label=_("Paste"),
        required=False,
        help_text=_("A curl command, a request body, OpenAI-style messages or an AI Studio prompt. Nothing is run."),
    )
    uploads = forms.Field(
        label=_("Files"),
        required=False,
        widget=FilesInput,
        help_text=_("Any of those, a zip of your Google AI Studio folder on Drive, or an export from this playground."),
    )

    def clean(self) -> None:
        if not (self.cleaned_data["paste"].strip() or self.cleaned_data["uploads"]):
            raise ValidationError({"paste": _("Paste something, or choose a file.")})


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters()
@never_cache
def import_page(request: SignedInRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        try:
            return _go_on(request, import_all(request.user, form.cleaned_data["paste"], form.cleaned_data["uploads"]))
        except SourceError as error:
            form.add_error(
                "uploads" if error.name else "paste", _("%(error)s Nothing was imported.") % {"error": error}
            )
    return render(request, "transfer/import.html", {"form": form})


@require_GET
def import_report(request: SignedInRequest) -> HttpResponse:
    if (report := cache.get(_report_key(request))) is None:
        return redirect("transfer:import")
    return render(request, "transfer/report.html", {"report": report})


def _go_on(request: SignedInRequest, report: Report) -> HttpResponse:
    if len(report.made) == 1 and not (report.made[0].notes or report.notes or report.skipped):
        return redirect(report.made[0].url)
    cache.set(_report_key(request), report, REPORT_SECONDS)
    return redirect("transfer:import_report")


def _report_key(request: SignedInRequest) -> str:
    return f"import-report:{request.user.pk}"
