from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.runs.models import Spending
from playground.teams.access import teams_of
from playground.teams.models import Role
from playground.usage.days import Period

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
        self.teams = [(str(team.pk), team.name) for team in teams_of(user, [Role.OWNER]).order_by("name")]
        groupings = [("model", _("Model")), ("day", _("Day"))]
        self.fields["team"].choices = [("", _("My runs")), *self.teams]  # type: ignore[attr-defined]
        self.fields["by"].choices = groupings + [("member", _("Member"))] * bool(self.teams)  # type: ignore[attr-defined]
        if not self.is_valid():
            raise Http404

    @property
    def period(self) -> Period:
        return Period.ending_today(self.cleaned_data["days"])

    @property
    def ledger(self) -> QuerySet[Spending]:
        """A team's is what ran on its connections. What its members spend elsewhere is their own business."""
        team_id = self.cleaned_data["team"]
        return Spending.objects.filter(team_id=team_id) if team_id else Spending.objects.filter(user=self.user)
