"""One visitor's thread, for the link's owner."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.gemini.reply import Status
from playground.runs.audiences import Audience
from playground.runs.transcript import entries_of
from playground.sharing.access import own_link
from playground.sharing.serving import file_response
from playground.visitors.access import own_visit
from playground.visitors.files import file_of
from playground.visitors.models import Trial, Visit


@require_GET
def thread(request: SignedInRequest, id: UUID) -> HttpResponse:
    visit, audience = own_visit(request.user, id), Audience("link")
    endings = list(visit.runs.values_list("status", "failure"))
    context = {
        "visit": visit,
        "entries": entries_of(visit.turn_ids(), lambda run: audience),
        "is_running": any(status == Status.RUNNING for status, _failure in endings),
        "failures": [failure["message"] for _status, failure in endings if failure and failure["message"]],
    }
    return render(request, "visitors/thread.html", context)


@require_GET
def file(request: SignedInRequest, id: UUID, attachment_id: UUID, thumbnail: bool = False) -> HttpResponseBase:
    attachment = file_of(own_visit(request.user, id), attachment_id, Audience("link"))
    if attachment is None:
        raise Http404
    return file_response(request, attachment, thumbnail)


@require_POST
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    visit = own_visit(request.user, id)
    _delete(visit.trial_id, pk=visit.pk)
    messages.success(request, _("The thread is deleted."))
    return redirect(visit.trial)


@require_POST
def delete_all(request: SignedInRequest, id: UUID) -> HttpResponse:
    _delete(own_link(request.user, id).pk)
    messages.success(request, _("The threads are deleted."))
    return redirect("visitors:manage", id)


@transaction.atomic
def _delete(link_id: UUID, **which: UUID) -> None:
    # The lock keeps a visitor from adding a turn meanwhile.
    if Trial.objects.select_for_update().filter(pk=link_id).first():
        Visit.objects.filter(trial=link_id, **which).delete()
