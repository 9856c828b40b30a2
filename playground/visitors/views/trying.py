"""A visitor's page. Its commands answer with how the thread stands, as JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from playground.gemini.json_types import JsonObject
from playground.runs.transcript import entries_of
from playground.sharing.access import link_view
from playground.sharing.models import Link
from playground.visitors import sending
from playground.visitors.access import current_visits, open_trial
from playground.visitors.admission import RefusedError, obstacle
from playground.visitors.forms import PromptForm
from playground.visitors.identity import give_cookie, visitor_of


@require_GET
@link_view
def page(request: HttpRequest, link: Link) -> HttpResponse:
    context = {"link": link, "characters": open_trial(link).input_characters, "state": _state(request, link, None)}
    return give_cookie(request, render(request, "visitors/try.html", context), link)


@require_GET
@link_view
def state(request: HttpRequest, link: Link) -> HttpResponse:
    return JsonResponse(_state(request, link, request.GET.get("after")))


@require_POST
@link_view
def send(request: HttpRequest, link: Link) -> HttpResponse:
    form, visitor = PromptForm(request.POST, open_trial(link).input_characters), visitor_of(request, link)
    if not form.is_valid():
        return _refuse(str(next(iter(form.errors.values()))[0]))
    if not visitor.key:
        words = _("Your thread is kept by a cookie, which was missing. Allow cookies and send it again.")
        return give_cookie(request, _refuse(words), link)
    try:
        sending.send(link, visitor, form.cleaned_data["after"], form.cleaned_data["prompt"])
    except RefusedError as refusal:
        return _refuse(str(refusal))
    return JsonResponse(_state(request, link, None))


@require_POST
@link_view
def stop(request: HttpRequest, link: Link) -> HttpResponse:
    sending.stop(link, visitor_of(request, link))
    return JsonResponse(_state(request, link, request.POST.get("after")))


@require_POST
@link_view
def start_over(request: HttpRequest, link: Link) -> HttpResponse:
    sending.stop(link, visitor_of(request, link), starts_over=True)
    return JsonResponse(_state(request, link, None))


def _refuse(words: str) -> HttpResponse:
    return JsonResponse({"notice": words}, status=422)


def _state(request: HttpRequest, link: Link, shown_tip: str | None) -> JsonObject:
    """The turns are left out if the page already shows them up to the tip."""
    trial, visitor = open_trial(link), visitor_of(request, link)
    visit = current_visits(link, visitor.key).first()
    turn_ids = visit.turn_ids() if visit else []
    found = {"after": str(turn_ids[-1]) if turn_ids else "", "notice": obstacle(trial, visit, visitor)}
    if found["after"] != shown_tip:
        audience = link.audience()
        entries = entries_of(turn_ids, lambda run: audience)
        found["turns"] = render_to_string("visitors/_turns.html", {"entries": entries, "asker": _("You")})
    return found
