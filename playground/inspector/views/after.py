"""What a run sent and got."""

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_GET

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import readable_run
from playground.inspector.bodies import piece_of
from playground.inspector.outgoing import sent
from playground.inspector.timeline import Timeline
from playground.inspector.views.showing import body_page, download, number_in, page

ROWS_PER_PAGE = 100


@require_GET
def request_of(request: SignedInRequest, id: int) -> HttpResponse:
    run = readable_run(request.user, id)
    calls = Timeline(request.user, run).requests()
    number = min(number_in(request, "number", 1), len(calls) or 1)
    try:
        outgoing = sent(request.user, run, number=number)
    except ValidationError as error:
        return page("_request.html", run=run, errors=error.messages)
    context = {"run": run, "calls": calls, "call": calls[number - 1] if calls else None, "number": number}
    return body_page(request, "_request.html", outgoing, more_url=f"{request.path}?number={number}&", **context)


@require_GET
def request_body(request: SignedInRequest, id: int) -> HttpResponse:
    run, number = readable_run(request.user, id), number_in(request, "number", 1)
    try:
        return download(sent(request.user, run, number=number).encoded(), f"run-{id}-request.json")
    except ValidationError:
        raise Http404 from None


@require_GET
def timeline(request: SignedInRequest, id: int) -> HttpResponse:
    run = readable_run(request.user, id)
    log = Timeline(request.user, run)
    last = max(0, len(log) - 1) // ROWS_PER_PAGE * ROWS_PER_PAGE
    start = min(number_in(request, "start"), last)
    end = min(start + ROWS_PER_PAGE, len(log))
    pages = {"start": start, "end": end, "earlier": max(0, start - ROWS_PER_PAGE), "last": last, "total": len(log)}
    return page("_timeline.html", run=run, rows=list(log.rows(start, end)), **pages)


@require_GET
def event(request: SignedInRequest, id: int, position: int) -> HttpResponse:
    log, start = Timeline(request.user, readable_run(request.user, id)), number_in(request, "start")
    if position >= len(log):
        raise Http404
    piece = piece_of(log.row(position).data, start)
    return page("_body.html#piece" if start else "_body.html", piece=piece, more_url=f"{request.path}?")


@require_GET
def events(request: SignedInRequest, id: int) -> HttpResponse:
    log = Timeline(request.user, readable_run(request.user, id))
    return download(log.as_json(), f"run-{id}-events.json")
