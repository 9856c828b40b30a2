from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from playground.accounts import setup
from playground.accounts.forms import AccountForm, NewAccountForm, ThemeForm
from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest


@require_safe
def home(request: SignedInRequest) -> HttpResponse:
    context = {
        "theme_form": ThemeForm(initial={"theme": request.COOKIES.get("theme", "")}),
        "accounts": User.objects.order_by(Lower("username")) if request.user.is_administrator else None,
    }
    return render(request, "accounts/home.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def new_account(request: SignedInRequest) -> HttpResponse:
    if not request.user.is_administrator:
        raise PermissionDenied
    form = NewAccountForm(request.POST if request.method == "POST" else None)
    form.fields["username"].widget.attrs["autocomplete"] = "off"
    if form.is_valid():
        try:
            user = form.save()
        except IntegrityError:
            # A double click passes the form's check twice, while the first password is being hashed.
            form.add_error("username", _("An account with that username has just been created."))
        else:
            messages.success(request, _("%(name)s can now sign in.") % {"name": user.username})
            return redirect("accounts:home")
    return render(request, "accounts/new.html", {"form": form})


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
