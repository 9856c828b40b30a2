"""allauth's pages, with our forms."""

from typing import Any

from allauth.account import views
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from playground.accounts import setup
from playground.accounts.forms import ChangePasswordForm, SignInForm
from playground.accounts.requests import SignedInRequest
from playground.accounts.sessions import close_sockets


class SignInView(views.LoginView):
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context_data(**kwargs), "setup_needed": setup.is_needed()}


class ChangePasswordView(views.PasswordChangeView):
    form_class = ChangePasswordForm

    def dispatch(self, request: SignedInRequest, *args: Any, **kwargs: Any) -> Any:
        """allauth would offer to set a first password, which would outlast the user's removal at their provider."""
        if not request.user.has_usable_password():
            messages.error(request, _("This account has no password. To get one, ask an administrator for a link."))
            return redirect("accounts:home")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: ChangePasswordForm) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        close_sockets(form.user)
        return response
