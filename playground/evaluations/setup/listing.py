"""The page that lists evaluations."""

from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from playground.accounts.requests import SignedInRequest
from playground.evaluations.models import PENDING, Cell, Evaluation, Variant

_PER_PAGE = 30


@require_GET
def listing(request: SignedInRequest) -> HttpResponse:
    evaluations = Evaluation.readable(request.user).select_related("team", "dataset").order_by("-created_at")
    labels = Prefetch("variants", Variant.objects.only("evaluation", "label"))
    page = Paginator(evaluations.defer("checks").prefetch_related(labels), _PER_PAGE).get_page(request.GET.get("page"))
    pending = Cell.objects.filter(evaluation__in=[each.pk for each in page], state__in=PENDING)
    left = dict(pending.values_list("evaluation").annotate(Count("pk")))
    context = {
        "page": page,
        "entries": [(each, each.cell_count - left.get(each.pk, 0)) for each in page],
        "is_changing": any(each.is_active for each in page),
    }
    return render(request, "evaluations/setup/list.html", context)
