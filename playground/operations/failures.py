"""The answer to a request that raised."""

import sys

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.views import defaults

from playground.core.outages import is_outage

RETRY_AFTER_SECONDS = 5


def server_error(request: HttpRequest) -> HttpResponseBase:
    """Scripts choose their message by the status, so what was not saved has one of its own."""
    if not is_outage(sys.exception()):
        return defaults.server_error(request)
    is_change = request.method not in ("GET", "HEAD")
    # Without the request, whose user would be looked up in the database.
    page = render_to_string("outage.html", {"is_change": is_change})
    return HttpResponse(page, status=507 if is_change else 503, headers={"Retry-After": str(RETRY_AFTER_SECONDS)})
