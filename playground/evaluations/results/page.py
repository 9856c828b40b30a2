from collections.abc import Sequence
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from playground.accounts.requests import SignedInRequest
from playground.evaluations.access import readable_evaluation
from playground.evaluations.checks import describe
from playground.evaluations.results.charts import charted
from playground.evaluations.results.grid import ROWS_ON_A_PAGE, Filter, grid_rows, matching_cases
from playground.evaluations.results.progress import milliseconds_left
from playground.evaluations.results.summary import summaries


@require_safe
@vary_on_headers("HX-Request")
def results(request: SignedInRequest, id: UUID) -> HttpResponse:
    evaluation = readable_evaluation(request.user, id)
    figures = summaries(evaluation)
    pending = sum(each.pending for each in figures)
    row_count = evaluation.cell_count // (len(figures) * evaluation.repeats)

    only = next((each for each in figures if str(each.variant.position) == request.GET.get("variant")), None)
    filters = list(Filter) if len(figures) > 1 else [Filter.FAILURES, Filter.ERRORS]
    matches = {each.value: matching_cases([only] if only else figures, each) for each in filters}
    chosen = request.GET.get("show", "")
    listed: Sequence[int] = matches.get(chosen, range(row_count))
    page = Paginator(listed, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
    cases = evaluation.cases.filter(**{"pk__in" if chosen in matches else "position__in": list(page)})

    context = {
        "evaluation": evaluation,
        "can_edit": evaluation.can_edit(request.user),
        "can_delete": evaluation.manageable(request.user).filter(pk=evaluation.pk).exists,
        "variants": charted(figures),
        "checks": [describe(check) for check in evaluation.checks],
        "pending": pending,
        "ended": evaluation.cell_count - pending,
        "errors": sum(each.errors for each in figures),
        "failed": sum(each.failed for each in figures),
        "time_left": milliseconds_left(evaluation, pending),
        "row_count": row_count,
        "filters": [(each, len(matches[each])) for each in filters],
        "chosen": chosen if chosen in matches else "",
        "only": only,
        "page": page,
        "page_numbers": page.paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1),
        "rows": grid_rows(evaluation, list(cases.order_by("position")), figures),
    }
    return render(request, f"evaluations/results/page.html{'#results' if request.htmx else ''}", context)
