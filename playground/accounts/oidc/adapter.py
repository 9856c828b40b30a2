"""Which account an identity leads to. Only the issuer and subject decide: never an email address or a name."""

from typing import Any, NoReturn

from allauth.account.adapter import get_adapter as get_account_adapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from playground.accounts import setup
from playground.accounts.models import User
from playground.accounts.oidc.config import Provider, verified_email
from playground.accounts.oidc.failures import failure_page, provider_failed
from playground.audit.actions import Action
from playground.audit.log import record


def provider() -> Provider:
    assert settings.OIDC, "No OpenID Connect provider is configured"
    return settings.OIDC


class IdentityAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        claims = _claims(sociallogin)
        if sociallogin.state["process"] == AuthProcess.CONNECT:
            _connect(request, sociallogin)
        elif not sociallogin.is_existing:
            _create_account(request, sociallogin, claims)

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: str, exception: Exception | None, extra_context: Any
    ) -> NoReturn:
        state = extra_context.get("state", {})
        # Some providers leave the state out of a refusal, which allauth then takes for an unknown error.
        if request.GET.get("error") == "access_denied":
            response = failure_page(request, "cancelled", state.get("next"))
        elif not state:
            response = failure_page(request, "expired", None)
        else:
            response = provider_failed(request, exception or OAuth2Error(request.GET.get("error")), state.get("next"))
        raise ImmediateHttpResponse(response)


def _claims(sociallogin: SocialLogin) -> dict[str, Any]:
    data = sociallogin.account.extra_data
    if data.get("id_token", {}).get("sub") != data["userinfo"]["sub"]:
        raise OAuth2Error("Invalid id_token")
    # An address and its flag must come from the same place.
    return data["userinfo"] if "email" in data["userinfo"] else data["id_token"]  # type: ignore[no-any-return]


def _connect(request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
    user = request.user
    if not user.is_authenticated:
        raise ImmediateHttpResponse(failure_page(request, "expired", None))
    if not sociallogin.is_existing:
        with transaction.atomic():
            sociallogin.connect(request, user)
            record(user, Action.IDENTITY_CONNECTED, provider=provider().label)
    elif sociallogin.user.pk != user.pk:
        raise ImmediateHttpResponse(failure_page(request, "taken", None))
    messages.success(request, _("You can now sign in with %(label)s.") % {"label": provider().label})
    raise ImmediateHttpResponse(redirect("accounts:home"))


@transaction.atomic
def _create_account(request: HttpRequest, sociallogin: SocialLogin, claims: dict[str, Any]) -> None:
    # Any account ends the setup link, which would leave the server without an administrator.
    if setup.is_needed() or not provider().admits(claims):
        raise ImmediateHttpResponse(failure_page(request, "no_account", sociallogin.state.get("next")))
    names = [str(claims.get(name) or "") for name in ("preferred_username", "email", "name")]
    username = get_account_adapter(request).generate_unique_username([*names, "user"])
    user = User.objects.create_user(username, email=verified_email(claims))
    sociallogin.connect(request, user)
    record(user, Action.ACCOUNT_CREATED_BY_PROVIDER, provider=provider().label)
