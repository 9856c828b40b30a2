from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.formats import date_format
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest
from playground.core.spreadsheets import as_csv
from playground.usage.charts import charts_of
from playground.usage.forms import UsageForm
from playground.usage.totals import Line, Totals, added, grouped, lines_of

_COLUMNS = ["runs", "failed", "input_tokens", "output_tokens", "cost", "unpriced", "first_token_ms", "total_ms"]


@require_GET
def page(request: SignedInRequest) -> HttpResponse:
    form = UsageForm(request.GET, request.user)
    days = form.period
    lines = lines_of(form.payer, days)
    by_day = grouped(lines, lambda line: line.day)
    whole, by = added(by_day.values()), form.cleaned_data["by"]
    if by == "day":
        rows = [(date_format(day), by_day[day]) for day in reversed(days) if day in by_day]
    else:
        rows = sorted(_named(lines, by), key=lambda row: (-row[1].cost, -row[1].runs, row[0]))
    context: dict[str, Any] = {"form": form, "days": days, "whole": whole, "rows": rows}
    return render(request, "usage/page.html", context | {"charts": charts_of(days, by_day, whole)})


@require_GET
def download(request: SignedInRequest) -> HttpResponse:
    form = UsageForm(request.GET, request.user)
    lines = sorted(lines_of(form.payer, form.period), key=lambda line: (line.day, line.model))
    names = _names_in(lines)
    rows = [
        [
            *(line.day.isoformat(), line.model, "yes" if line.is_simulated else "no", names[line.user_id]),
            # A float drops the zeros that pad a stored amount.
            *(float(line.totals.cost) if name == "cost" else getattr(line.totals, name) for name in _COLUMNS),
        ]
        for line in lines
    ]
    return HttpResponse(
        as_csv([["day", "model", "simulated", "member", *_COLUMNS], *rows]),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"usage-{form.period[-1]}.csv")},
    )


def _named(lines: Sequence[Line], by: str) -> list[tuple[str, Totals]]:
    if by == "member":
        names = _names_in(lines)
        return [(names[id], totals) for id, totals in grouped(lines, lambda line: line.user_id).items()]
    by_model = grouped(lines, lambda line: (line.model, line.is_simulated)).items()
    return [
        (_("%s (simulated)") % model if is_simulated else model, totals) for (model, is_simulated), totals in by_model
    ]


def _names_in(lines: Sequence[Line]) -> dict[int | None, str]:
    people = User.objects.filter(pk__in={line.user_id for line in lines if line.user_id})
    return {None: _("Deleted accounts"), **dict(people.values_list("pk", "username"))}
