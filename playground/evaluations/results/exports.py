from uuid import UUID

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from playground.accounts.requests import SignedInRequest
from playground.core.spreadsheets import as_csv
from playground.evaluations.access import readable_evaluation
from playground.evaluations.checks import describe
from playground.evaluations.models import Evaluation
from playground.evaluations.results.charts import charted
from playground.evaluations.results.records import recorded_rows
from playground.evaluations.results.summary import summaries
from playground.evaluations.results.tables import cell_table, summary_table
from playground.evaluations.results.workbook import as_xlsx
from playground.runs.scene import render_text_safely
from playground.sharing.export import styles_for

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_STYLESHEETS = ("tokens", "base", "surfaces", "controls", "results")


@require_safe
def csv(request: SignedInRequest, id: UUID) -> HttpResponse:
    evaluation = readable_evaluation(request.user, id)
    content = as_csv(cell_table(evaluation, summaries(evaluation)))
    return _download(evaluation, content, "csv", "text/csv; charset=utf-8")


@require_safe
def xlsx(request: SignedInRequest, id: UUID) -> HttpResponse:
    evaluation = readable_evaluation(request.user, id)
    figures = summaries(evaluation)
    content = as_xlsx({_("Results"): cell_table(evaluation, figures), _("Summary"): summary_table(figures)})
    return _download(evaluation, content, "xlsx", _XLSX)


@require_safe
def report(request: SignedInRequest, id: UUID) -> HttpResponse:
    evaluation = readable_evaluation(request.user, id)
    figures = summaries(evaluation)
    context = {
        "evaluation": evaluation,
        "variants": charted(figures),
        "pending": sum(each.pending for each in figures),
        "checks": [describe(check) for check in evaluation.checks],
        "rows": recorded_rows(evaluation, figures),
        "styles": mark_safe(styles_for("", _STYLESHEETS)),
        "saved_at": timezone.now(),
    }
    content = render_text_safely("evaluations/results/report.html", context)
    return _download(evaluation, content, "html", "text/html; charset=utf-8")


def _download(evaluation: Evaluation, content: bytes | str, extension: str, mime_type: str) -> HttpResponse:
    name = f"{slugify(evaluation.name, allow_unicode=True) or 'evaluation'}.{extension}"
    return HttpResponse(content, mime_type, headers={"Content-Disposition": content_disposition_header(True, name)})
