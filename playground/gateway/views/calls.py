import json

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from playground.accounts.requests import SignedInRequest
from playground.datasets import adding
from playground.gateway.access import own_capture, own_captures
from playground.gateway.captured import Captured
from playground.gateway.forms import FilterForm
from playground.gateway.purging import delete_calls
from playground.inspector.bodies import piece_of
from playground.inspector.timeline import Timeline
from playground.inspector.views.showing import download, number_in, page
from playground.rendering import displayable
from playground.runs.audiences import Audience
from playground.runs.endings import STATUS_LOOKS
from playground.runs.presentation import render_stored
from playground.transfer.document import UnreadableError

CALLS_PER_PAGE = 50


@require_GET
def captured(request: SignedInRequest) -> HttpResponse:
    form = FilterForm(request.user, request.GET)
    captures = form.narrow(own_captures(request.user)).defer("field_order", "run__request", "run__settings")
    shown = Paginator(captures.order_by("-run_id"), CALLS_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(capture, STATUS_LOOKS.get(capture.run.status)) for capture in shown]
    return render(request, "gateway/captured.html", {"form": form, "page": shown, "rows": rows})


@require_GET
def call(request: SignedInRequest, id: int) -> HttpResponse:
    found = Captured(own_capture(request.user, id))
    start = number_in(request, "start")
    context = {"piece": piece_of(found.short_body(), start), "more_url": f"{request.path}?"}
    if start:
        return page("_body.html#piece", **context)
    # Search Suggestions are for whoever asked, who is the application's user.
    reply = render_stored(found.run, found.reply_files, Audience("member"))
    text = render_to_string("gateway/call.html", context | {"call": found, "reply": reply}, request)
    return HttpResponse(displayable(text))


@require_GET
def request_body(request: SignedInRequest, id: int) -> HttpResponse:
    body = Captured(own_capture(request.user, id)).whole_body()
    return download(json.dumps(body, indent=2).encode(), f"call-{id}-request.json")


@require_GET
def events(request: SignedInRequest, id: int) -> HttpResponse:
    return download(Timeline(request.user, own_capture(request.user, id).run).as_json(), f"call-{id}-events.json")


@require_POST
def open_call(request: SignedInRequest, id: int) -> HttpResponse:
    capture = own_capture(request.user, id)
    try:
        conversation, notes = Captured(capture).open(request.user)
    except UnreadableError as error:
        messages.error(request, _("The workbench cannot open this call. %(cause)s") % {"cause": error.cause})
        return redirect(capture)
    if notes:
        messages.warning(request, displayable(" ".join(note.text for note in dict.fromkeys(notes))))
    return redirect(conversation)


@require_http_methods(["GET", "POST"])
def add_to_dataset(request: SignedInRequest, id: int) -> HttpResponse:
    return adding.dialog(request, Captured(own_capture(request.user, id)).row_values(), request.path)


@require_POST
def delete(request: SignedInRequest, id: int) -> HttpResponse:
    delete_calls([own_capture(request.user, id).pk])
    messages.success(request, _("The call is deleted."))
    return redirect("gateway:captured")
