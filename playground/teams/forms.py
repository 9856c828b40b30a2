from datetime import timedelta

from django import forms
from django.utils.translation import gettext_lazy as _

from playground.core import limits
from playground.teams.models import Role

GRANTED_ROLES = [(role.value, role.label) for role in (Role.EDITOR, Role.VIEWER)]
"""Ownership is only ever handed over."""


class NameForm(forms.Form):
    name = forms.CharField(label=_("Team name"), max_length=80, widget=forms.TextInput({"autocomplete": "off"}))

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(label=_("Role"), choices=GRANTED_ROLES, coerce=Role)


class InvitationForm(RoleForm):
    lifetime = forms.TypedChoiceField(
        label=_("Expires after"),
        choices=[(1, _("1 hour")), (24, _("1 day")), (7 * 24, _("7 days")), (30 * 24, _("30 days"))],
        initial=7 * 24,
        coerce=lambda hours: timedelta(hours=int(hours)),
    )
    max_uses = forms.IntegerField(
        label=_("Number of uses"),
        required=False,
        min_value=1,
        max_value=limits.MEMBERS_PER_TEAM,
        widget=forms.NumberInput({"placeholder": _("No limit")}),
    )
