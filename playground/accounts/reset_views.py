from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from playground.accounts import reset_links
from playground.accounts.forms import ResetPasswordForm


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def reset_password(request: HttpRequest) -> HttpResponse:
    """The page's script posts the token from the address, and gets the form in return."""
    if request.method != "POST":
        return render(request, "accounts/reset.html")
    token = request.POST.get("token", "")
    link = reset_links.find(token)
    if link is None:
        return _link_is_spent(request)
    form = ResetPasswordForm(link.user, request.POST if "new_password1" in request.POST else None)
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form, "token": token, "account": link.user})
    user = form.save(commit=False)
    if not reset_links.spend(link):
        return _link_is_spent(request)
    login(request, user)
    messages.success(request, _("Your password is set, and you are signed out everywhere else."))
    return redirect("/")


def _link_is_spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/reset.html", {"is_spent": True}, status=404)
