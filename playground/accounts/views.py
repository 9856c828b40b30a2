from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from playground.accounts import setup
from playground.accounts.forms import AccountForm, ThemeForm
from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest


@require_safe
def home(request: SignedInRequest) -> HttpResponse:
    context = {
        "theme_form": ThemeForm(initial={"theme": request.COOKIES.get("theme", "")}),
        "has_identity": _has_identity(request.user),
    }
    return render(request, "accounts/home.html", context)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def first_administrator(request: HttpRequest) -> HttpResponse:
    if not setup.accepts(request.GET.get("token", "")):
        return _link_expired(request)
    form = AccountForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    user = form.save(commit=False)
    if not setup.save_as_first_administrator(user):
        return _link_expired(request)
    login(request, user)
    return redirect("/")


def _link_expired(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/setup_expired.html", {"setup_needed": setup.is_needed()}, status=404)


def _has_identity(user: User) -> bool:
    if not settings.OIDC:
        return False
    # Its models exist only when a provider is configured.
    from playground.accounts.oidc.identities import identities_of

    return identities_of(user).exists()
