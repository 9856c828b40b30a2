"""Django's own middleware, without a trip to a thread for each hook that does no I/O."""

from typing import Any

from asgiref.sync import sync_to_async
from django.contrib.auth import middleware as auth
from django.contrib.messages import middleware as messages
from django.contrib.sessions import middleware as sessions
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware import csrf, gzip, security

QUICK_TO_COMPRESS_BYTES = 16 * 1024


class InlineHooks:
    """Put before a `MiddlewareMixin` to run its request and response hooks on the event loop."""

    get_response: Any

    def needs_thread(self, request: HttpRequest, response: HttpResponseBase) -> bool:
        return False

    async def __acall__(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase | None = None
        if hasattr(self, "process_request"):
            response = self.process_request(request)
        if response is None:
            response = await self.get_response(request)
        if hasattr(self, "process_response"):
            if self.needs_thread(request, response):
                response = await sync_to_async(self.process_response)(request, response)
            else:
                response = self.process_response(request, response)
        return response


class SecurityMiddleware(InlineHooks, security.SecurityMiddleware):
    pass


class SessionMiddleware(InlineHooks, sessions.SessionMiddleware):
    def needs_thread(self, request: HttpRequest, response: HttpResponseBase) -> bool:
        return request.session.modified


class CsrfViewMiddleware(InlineHooks, csrf.CsrfViewMiddleware):
    pass


class AuthenticationMiddleware(InlineHooks, auth.AuthenticationMiddleware):
    pass


class MessageMiddleware(InlineHooks, messages.MessageMiddleware):
    """Does no I/O as long as messages are stored in a cookie."""


class CompressHtmlMiddleware(InlineHooks, gzip.GZipMiddleware):
    """Django pads what it compresses and masks the CSRF token anew each time, both against BREACH."""

    def needs_thread(self, request: HttpRequest, response: HttpResponseBase) -> bool:
        return isinstance(response, HttpResponse) and len(response.content) > QUICK_TO_COMPRESS_BYTES

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.streaming or not response.get("Content-Type", "").startswith("text/html"):
            return response
        return super().process_response(request, response)
