from datetime import date, timedelta
from typing import Any

from django import forms
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.teams.access import teams_of
from playground.teams.models import Role, Team

USUAL_DAYS = 30


class UsageForm(forms.Form):
    team = forms.ChoiceField(label=_("Whose"), required=False)
    days = forms.TypedChoiceField(
        label=_("Period"),
        choices=[(7, _("Last 7 days")), (30, _("Last 30 days")), (90, _("Last 90 days")), (365, _("Last year"))],
        coerce=int,
    )
    by = forms.ChoiceField(label=_("Table by"))

    def __init__(self, data: Any, user: User) -> None:
        super().__init__({"days": USUAL_DAYS, "by": "model", **data.dict()})
        self.user = user
        self.teams = {str(team.pk): team for team in teams_of(user, [Role.OWNER]).order_by("name")}
        groupings = [("model", _("Model")), ("day", _("Day"))]
        self.fields["team"].choices = [("", _("My runs")), *self.teams.items()]  # type: ignore[attr-defined]
        self.fields["by"].choices = groupings + [("member", _("Member"))] * bool(self.teams)  # type: ignore[attr-defined]
        if not self.is_valid():
            raise Http404

    @property
    def period(self) -> list[date]:
        today = timezone.localdate()
        return [today - timedelta(ago) for ago in reversed(range(self.cleaned_data["days"]))]

    @property
    def payer(self) -> User | Team:
        """A team's runs are those on its connections. What its members spend elsewhere is their own business."""
        return self.teams.get(self.cleaned_data["team"], self.user)
