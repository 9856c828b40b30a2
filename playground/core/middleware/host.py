from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from playground.core.hosts import is_own_host
from playground.core.middleware.inline import InlineHooks


class KnownHostMiddleware(InlineHooks, MiddlewareMixin):
    """Does the work of ALLOWED_HOSTS, which has no way to say "any IP address"."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        host = request.get_host()
        if is_own_host(host):
            return None
        return HttpResponseBadRequest(render_to_string("400.html", {"unknown_address": f"{request.scheme}://{host}"}))
