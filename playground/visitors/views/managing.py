"""The page on which a link's owner turns Try it on, sets its limits and finds the visitors' threads."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from playground.accounts.requests import SignedInRequest
from playground.runs.branches import last_connection_id
from playground.runs.models import Run
from playground.sharing.access import own_link
from playground.sharing.branch import branch_of
from playground.sharing.models import Link
from playground.visitors import switching
from playground.visitors.access import guest_connection
from playground.visitors.cost import ceiling_of
from playground.visitors.fixing import fix
from playground.visitors.forms import LimitsForm
from playground.visitors.models import Trial

THREADS_PER_PAGE = 50


@require_http_methods(["GET", "POST"])
def manage(request: SignedInRequest, id: UUID) -> HttpResponse:
    link = own_link(request.user, id)
    trial, source = _proposed_trial(link)
    connection = guest_connection(request.user, trial.connection_id)
    initial = {name: getattr(trial, name) for name in LimitsForm.base_fields}
    form = LimitsForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        if trial.is_on:
            switching.change_limits(request.user, trial, form.cleaned_data)
            messages.success(request, _("The limits are saved."))
            return redirect(trial)
        if not (source and connection and link.is_open):
            form.add_error(None, _("Try it needs an open link, and a connection that takes guests."))
        elif request.POST.get("source") != str(source.pk):
            form.add_error(None, _("The branch has changed. Check the settings above, and turn it on again."))
        else:
            switching.turn_on(request.user, link, source, connection, form.cleaned_data)
            messages.success(request, _("Try it is on."))
            return redirect(trial)
    visits = trial.visits.annotate(cost=Sum("thread__turns__run__cost")).order_by("-started_at")
    context: dict[str, Any] = {
        "link": link,
        "trial": trial,
        "source": source,
        "form": form,
        "fixed": fix(trial),
        "connection": connection,
        "ceiling": ceiling_of(trial, connection) if connection and not form.is_bound else None,
        "visits": Paginator(visits, THREADS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "visitors/manage.html", context, status=422 if form.errors else 200)


@require_GET
def cost(request: SignedInRequest, id: UUID) -> HttpResponse:
    """What the limits that are typed in the form would allow."""
    trial, _source = _proposed_trial(own_link(request.user, id))
    form, ceiling = LimitsForm(request.GET), None
    if form.is_valid() and (connection := guest_connection(request.user, trial.connection_id)):
        for name, limit in form.cleaned_data.items():
            setattr(trial, name, limit)
        ceiling = ceiling_of(trial, connection)
    return render(request, "visitors/_ceiling.html", {"ceiling": ceiling})


@require_POST
def turn_off(request: SignedInRequest, id: UUID) -> HttpResponse:
    switching.turn_off(request.user, own_link(request.user, id))
    messages.success(request, _("Try it is off."))
    return redirect("visitors:manage", id)


def _proposed_trial(link: Link) -> tuple[Trial, Run | None]:
    """The trial as it is or, while it is off, as it would be, with the run that it would be fixed from."""
    trial = Trial.objects.filter(link=link).first() or Trial(link=link)
    source = None if trial.is_on else Run.objects.get(pk=link.tip_id)
    if source:
        trial.connection_id, trial.source_settings = last_connection_id(branch_of(link)), source.settings
    return trial, source
