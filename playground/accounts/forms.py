from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import ServerPolicy, User
from playground.core.forms import SegmentedRadio

PASSWORD_HELP = _("At least 8 characters, and not a common password.")


def _password_field(label: Any, autocomplete: str, help_text: Any = "") -> forms.CharField:
    """Spaces count. allauth's own fields strip them, which would lock out a password that Django's commands set."""
    widget = forms.PasswordInput(attrs={"autocomplete": autocomplete})
    return forms.CharField(label=label, help_text=help_text, strip=False, widget=widget)


class SignInForm(allauth_forms.LoginForm):
    password = _password_field(_("Password"), "current-password")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"] = UsernameField(
            label=_("Username"), max_length=self.fields["login"].max_length, widget=forms.TextInput({"autofocus": True})
        )


class ChangePasswordForm(allauth_forms.ChangePasswordForm):
    oldpassword = _password_field(_("Current password"), "current-password")
    password1 = _password_field(_("New password"), "new-password", PASSWORD_HELP)
    password2 = _password_field(_("New password again"), "new-password")

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        validate_password(password, self.user)
        return password


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    password1 = _password_field(_("Password"), "new-password", PASSWORD_HELP)
    password2 = _password_field(_("Password again"), "new-password")

    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": ""}

    def validate_password_for_user(self, user: User, password_field_name: str = "password1") -> None:
        """Django would show a weak password's error beside the second field, away from the rule."""
        super().validate_password_for_user(user, password_field_name)  # type: ignore[misc]


class NewAccountForm(AccountForm):
    is_superuser = forms.BooleanField(
        label=_("Administrator"),
        required=False,
        help_text=_("Can manage accounts, reset their passwords and reach private addresses."),
    )
    field_order = ["username", "password1", "password2", "is_superuser"]

    class Meta(AccountForm.Meta):
        fields = ["username", "is_superuser"]


class ResetPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = _password_field(_("New password"), "new-password", PASSWORD_HELP)
    new_password2 = _password_field(_("New password again"), "new-password")

    def validate_password_for_user(self, user: User, password_field_name: str = "") -> None:
        super().validate_password_for_user(user, "new_password1")


class SearchForm(forms.Form):
    q = forms.CharField(
        required=False,
        max_length=254,
        widget=forms.SearchInput({"aria-label": _("Name or email address"), "placeholder": _("Name or email address")}),
    )


class PolicyChangeForm(forms.Form):
    rule = forms.ChoiceField(choices=[(rule.name, "") for rule in ServerPolicy._meta.fields if not rule.primary_key])
    is_on = forms.BooleanField(required=False)


class ThemeForm(forms.Form):
    theme = forms.ChoiceField(
        label=_("Theme"),
        required=False,
        choices=[("", _("System")), ("light", _("Light")), ("dark", _("Dark"))],
        widget=SegmentedRadio,
    )
