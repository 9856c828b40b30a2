"""allauth's pages, with our forms."""

from typing import Any

from allauth.account import views

from playground.accounts import setup
from playground.accounts.forms import ChangePasswordForm, SignInForm


class SignInView(views.LoginView):
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context_data(**kwargs), "setup_needed": setup.is_needed()}


class ChangePasswordView(views.PasswordChangeView):
    form_class = ChangePasswordForm
