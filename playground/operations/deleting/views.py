from typing import Any

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest
from playground.operations.deleting.accounts import delete_account, obstacle


class ConfirmationForm(forms.Form):
    """People give their own password. An administrator, or one who has none, types the account's name."""

    def __init__(self, request: SignedInRequest, account: User, **kwargs: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, **kwargs)
        self.request, self.account = request, account
        if account == request.user and account.has_usable_password():
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(label=_("Your password"), strip=False, widget=widget)
        else:
            label = _("Type %(name)s to confirm") % {"name": account.username}
            self.fields["name"] = forms.CharField(label=label, widget=forms.TextInput({"autocomplete": "off"}))

    def clean_password(self) -> None:
        # Under the limits on signing in, or this form would be a way around them.
        credentials = {"username": self.account.username, "password": self.cleaned_data["password"]}
        if get_adapter(self.request).authenticate(self.request, **credentials) != self.account:
            raise ValidationError(_("That is not your password."))

    def clean_name(self) -> None:
        if self.cleaned_data["name"] != self.account.username:
            raise ValidationError(_("That is not the account's name."))


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: SignedInRequest, user_id: int) -> HttpResponse:
    is_own = user_id == request.user.pk
    if not (is_own or request.user.is_administrator):
        raise PermissionDenied
    account = get_object_or_404(User, pk=user_id, is_deleted=False)
    form = ConfirmationForm(request, account)
    reason = obstacle(account)
    if not reason and form.is_valid():
        try:
            delete_account(request.user, account)
        except ValidationError as refusal:
            reason = refusal.messages[0]
        else:
            if is_own:
                logout(request)
            messages.success(request, _("The account %(name)s is deleted.") % {"name": account.username})
            return redirect("account_login" if is_own else "accounts:administration")
    context = {"account": account, "form": form, "obstacle": reason, "is_own": is_own}
    return render(request, "operations/delete_account.html", context)
