from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from playground.accounts.requests import SignedInRequest
from playground.core.reachability import absolute_url
from playground.gateway.access import live_tokens, own_token
from playground.gateway.forms import TokenForm
from playground.gateway.tokens import issue, revoke
from playground.gemini.facts import DEFAULT_MODEL


@require_http_methods(["GET", "POST"])
@never_cache
def page(request: SignedInRequest) -> HttpResponse:
    """A new token's secret is in the answer to the POST, and so is never stored, not even in a session."""
    form, secret = TokenForm(request.user, request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        try:
            secret, form = issue(form.token()), TokenForm(request.user)
        except ValidationError as error:
            form.add_error(None, error)
    context = {
        "form": form,
        "secret": secret,
        "tokens": live_tokens(request.user).select_related("connection__team").order_by("-created_at"),
        "base_url": absolute_url(request, "/").removesuffix("/"),
        "model": DEFAULT_MODEL,
    }
    is_swap = request.method == "POST" and request.htmx
    return render(request, "gateway/tokens.html#tokens" if is_swap else "gateway/tokens.html", context)


@require_POST
def revoke_token(request: SignedInRequest, id: UUID) -> HttpResponse:
    token = own_token(request.user, id)
    revoke(token)
    messages.success(request, _("%(token)s is revoked.") % {"token": token})
    return redirect("gateway:tokens")
