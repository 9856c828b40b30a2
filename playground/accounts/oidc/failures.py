"""The pages of a sign-in that did not succeed."""

import logging
import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

logger = logging.getLogger(__name__)

_STATUS = {"cancelled": 401, "expired": 400, "no_account": 403, "taken": 409, "provider": 502}
_OAUTH_ERROR = re.compile(r"invalid_(client|grant|request|scope)|unauthorized_client|Invalid id_token")


def failure_page(request: HttpRequest, reason: str, next_url: str | None) -> HttpResponse:
    context = {"reason": reason, "next_url": next_url}
    return render(request, "accounts/oidc_failed.html", context, status=_STATUS[reason])


def provider_failed(request: HttpRequest, error: Exception, next_url: str | None) -> HttpResponse:
    """The provider's words may quote the secret or a token, so only a standard error code is logged from them."""
    code = _OAUTH_ERROR.search(str(error))
    logger.warning("The OpenID Connect provider failed: %s", code[0] if code else type(error).__name__)
    return failure_page(request, "provider", next_url)
