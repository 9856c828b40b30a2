"""What a reply rests on, served apart from the page."""

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import readable_run
from playground.gemini.protocols import read_reply
from playground.runs.report import report_file_name, report_markdown
from playground.runs.scene import render_text_safely

# The HTML is the upstream's: it gets no script, no origin and no network, only its own style and links to a new tab.
SUGGESTIONS_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'self'; sandbox allow-popups allow-popups-to-escape-sandbox"
)


@require_GET
def report(request: SignedInRequest, id: int) -> HttpResponse:
    run = readable_run(request.user, id)
    candidate = read_reply(run.turn.protocol, run.turn.content).leading
    if candidate is None:
        raise Http404
    return HttpResponse(
        report_markdown(candidate, is_json=run.output == "json"),
        content_type="text/markdown; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, report_file_name(candidate))},
    )


@require_GET
def suggestions(request: SignedInRequest, id: int, candidate: int) -> HttpResponse:
    run = readable_run(request.user, id)
    found = read_reply(run.turn.protocol, run.turn.content).candidates.get(candidate)
    # Google's terms allow them to be shown to the one who asked, whoever else may read the reply.
    if run.user_id != request.user.pk or found is None or not found.grounding.suggestions:
        raise Http404
    html = render_text_safely("runs/suggestions.html", {"suggestions": found.grounding.suggestions})
    return HttpResponse(html, headers={"Content-Security-Policy": SUGGESTIONS_POLICY})
