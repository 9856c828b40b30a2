from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.decorators import rate_limit
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.oidc.adapter import provider
from playground.accounts.oidc.failures import provider_failed
from playground.accounts.oidc.identities import identities_of
from playground.accounts.requests import SignedInRequest
from playground.audit.actions import Action
from playground.audit.log import record
from playground.core.reachability import absolute_url

# What allauth lets through when a provider cannot be reached, or its answer lacks a field.
_PROVIDER_FAULTS = (OSError, KeyError)


class _Endpoints(OpenIDConnectOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        """On the public address, and the same for any issuer, so that it can be registered beforehand."""
        return absolute_url(request, reverse("accounts:oidc_callback"))


@login_not_required
@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    return _leave_for_provider(request, AuthProcess.LOGIN)  # type: ignore[no-any-return]


@require_POST
def connect(request: SignedInRequest) -> HttpResponse:
    return _leave_for_provider(request, AuthProcess.CONNECT)  # type: ignore[no-any-return]


@login_not_required
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    try:
        response: HttpResponse = OAuth2CallbackView.adapter_view(_Endpoints(request, provider().id))(request)
    except _PROVIDER_FAULTS as error:
        return provider_failed(request, error, None)
    return response


@require_POST
@transaction.atomic
def disconnect(request: SignedInRequest) -> HttpResponse:
    if not request.user.has_usable_password():
        messages.error(request, _("This account has no password, so you would be locked out."))
    elif identities_of(request.user).delete()[0]:
        record(request.user, Action.IDENTITY_DISCONNECTED, provider=provider().label)
        messages.success(request, _("Disconnected. Sign in with your password from now on."))
    return redirect("accounts:home")


@rate_limit(action="oidc")  # type: ignore[untyped-decorator]
def _leave_for_provider(request: HttpRequest, process: str) -> HttpResponse:
    next_url = get_next_redirect_url(request)
    client = _Endpoints(request, provider().id).get_provider()
    client.oauth2_adapter_class = _Endpoints
    try:
        url = client.redirect(request, process, next_url).url
    except _PROVIDER_FAULTS as error:
        return provider_failed(request, error, next_url)
    # Browsers hold every redirect after a form to the policy's form-action, and a provider may pass through hosts
    # that we cannot know. A refresh is a new navigation, so the policy stays strict.
    response = render(request, "accounts/oidc_leaving.html", {"url": url})
    response["Refresh"] = f"0; url={url}"
    return response
