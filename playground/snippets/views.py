from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import readable_run
from playground.inspector.outgoing import Outgoing, planned, sent
from playground.runs.scene import render_text_safely
from playground.snippets.languages import LANGUAGES
from playground.snippets.snippet import snippet_of, with_a_prompt


@require_POST
def for_form(request: SignedInRequest) -> HttpResponse:
    return _respond(request, lambda standalone: with_a_prompt(planned(request, standalone=standalone)))


@require_GET
def for_run(request: SignedInRequest, id: int) -> HttpResponse:
    run = readable_run(request.user, id)
    return _respond(request, lambda standalone: sent(request.user, run, standalone=standalone))


def _respond(request: SignedInRequest, find: Callable[[bool], Outgoing]) -> HttpResponse:
    """The dialog, or with `zip` the script and its files. The choices are in the query, as a body is the form's."""
    chosen, standalone = request.GET.get("language", "curl"), "standalone" in request.GET
    if chosen not in LANGUAGES:
        raise Http404
    try:
        outgoing = find(standalone)
    except ValidationError as error:
        return HttpResponse(render_text_safely("snippets/_dialog.html", {"errors": error.messages}), status=422)
    snippet = snippet_of(outgoing, LANGUAGES[chosen])
    if "zip" in request.GET:
        headers = {"Content-Disposition": content_disposition_header(True, "request.zip")}
        return HttpResponse(snippet.zipped(), content_type="application/zip", headers=headers)
    context = {
        "snippet": snippet,
        "languages": LANGUAGES,
        "standalone": standalone,
        "is_chained": standalone or "previous_interaction_id" in outgoing.request.body,
    }
    return HttpResponse(render_text_safely("snippets/_dialog.html", context))
