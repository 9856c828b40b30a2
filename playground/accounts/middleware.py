from collections.abc import Callable
from typing import Any

from django.contrib.auth import middleware
from django.http import HttpRequest, HttpResponseBase
from django.middleware.csrf import get_token

from playground.accounts.expiry import ask_to_sign_in


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *args: Any) -> HttpResponseBase | None:
        # Scripts read the token from its cookie, so that must exist even on a page that has no form.
        if request.user.is_authenticated and "CSRF_COOKIE" not in request.META:
            get_token(request)
        return super().process_view(request, *args)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        return ask_to_sign_in(request)
