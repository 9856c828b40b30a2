from zoneinfo import ZoneInfoNotFoundError

from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from playground.core.middleware.inline import InlineHooks

LONGEST_ZONE_NAME = 64


class TimeZoneMiddleware(InlineHooks, MiddlewareMixin):
    """Shows times in the zone that the page's script reports in a cookie."""

    def process_request(self, request: HttpRequest) -> None:
        try:
            timezone.activate(request.COOKIES["zone"][:LONGEST_ZONE_NAME])
        except (KeyError, ValueError, OSError, ZoneInfoNotFoundError):
            timezone.deactivate()
