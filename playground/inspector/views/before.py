"""The request that Run would send. Each view is posted the workbench's form."""

from channels.db import database_sync_to_async
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from playground.accounts.requests import SignedInRequest
from playground.gemini.headers import masked, request_headers
from playground.inspector.outgoing import outgoing_of, planned
from playground.inspector.planning import plan
from playground.inspector.templatetags.token_estimate import posted_size
from playground.inspector.tokens import counted, estimated
from playground.inspector.views.showing import body_page, download, page
from playground.runs.exchanges import seconds_for
from playground.workbench.command import settings_form
from playground.workbench.forms.panel import Panel


@require_POST
def preview(request: SignedInRequest) -> HttpResponse:
    try:
        found = plan(request)
    except ValidationError as error:
        return _refuse("_preview.html", error)
    job = found.job
    headers = request_headers(job.endpoint, seconds_for(job.request), job.request.headers, has_body=True)
    context = {
        "headers": masked(headers, job.endpoint),
        "count": estimated(job),
        "has_replay": bool(job.request.replay),
    }
    return body_page(
        request, "_preview.html", outgoing_of(found), more_url=f"{request.path}?", is_posted=True, **context
    )


@require_POST
def preview_body(request: SignedInRequest) -> HttpResponse:
    try:
        return download(planned(request).encoded(), "request.json")
    except ValidationError as error:
        return _refuse("_preview.html#errors", error)


@require_POST
async def count(request: SignedInRequest) -> HttpResponse:
    try:
        found = await database_sync_to_async(plan)(request)
    except ValidationError as error:
        return _refuse("_preview.html#errors", error)
    return page("_preview.html#count", count=await counted(found))


@require_POST
def estimate(request: SignedInRequest) -> HttpResponse:
    return page("_estimate.html", count=posted_size(request, Panel(settings_form(request, request.POST))))


def _refuse(template: str, error: ValidationError) -> HttpResponse:
    response = page(template, errors=error.messages)
    response.status_code = 422
    return response
