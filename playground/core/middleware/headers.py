from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from playground.core.middleware.inline import InlineHooks

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "connect-src 'self'",
        "media-src 'self'",
        "frame-src 'self'",
        # Icons are data: masks, and an upload's preview is a blob.
        "img-src 'self' blob: data:",
        "form-action 'self'",
        "frame-ancestors 'none'",
        "base-uri 'none'",
    ]
)


class DefaultHeadersMiddleware(InlineHooks, MiddlewareMixin):
    """The strictest policy and no caching, unless the view has chosen its own."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # The headers of a 304 replace those of the cached response.
        if response.status_code != 304:
            response.setdefault("Cache-Control", "private, no-store")
        return response
