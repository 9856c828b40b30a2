from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import readable_turn
from playground.rendering import displayable
from playground.search.finding import find
from playground.search.forms import SearchForm
from playground.search.passages import text_of


@require_GET
def page(request: SignedInRequest) -> HttpResponse:
    return render(request, "search/page.html", _context(request))


@require_GET
def dialog(request: SignedInRequest) -> HttpResponse:
    return render(request, "search/_dialog.html")


@require_GET
def results(request: SignedInRequest) -> HttpResponse:
    return render(request, "search/_results.html", _context(request))


@require_GET
def turn(request: SignedInRequest, id: int) -> HttpResponse:
    """For a turn that a comparison's lanes do not show."""
    text = displayable(text_of(readable_turn(request.user, id)))
    return render(request, "search/_turn.html", {"text": text})


def _context(request: SignedInRequest) -> dict[str, Any]:
    form = SearchForm(request.GET)
    if not form.is_valid() and "q" in form.errors:
        return {"query": request.GET["q"].replace("\0", ""), "errors": form.errors["q"]}
    query, before = form.cleaned_data["q"], form.cleaned_data.get("before")
    return {"query": query, "before": before, "found": find(request.user, query, before)}
