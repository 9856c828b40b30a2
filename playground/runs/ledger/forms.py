from decimal import Decimal
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.runs.models import Budget
from playground.teams.models import Team

_FIELDS = ("team_dollars", "member_dollars", "unpriced_tokens")


class DollarsField(forms.DecimalField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            required=False,
            min_value=Decimal(),
            max_value=Decimal(1_000_000),
            decimal_places=2,
            widget=forms.TextInput({"inputmode": "decimal", "placeholder": _("No limit")}),
            error_messages={"invalid": _("Type an amount such as 1200 or 12.50, with no commas.")},
            **options,
        )

    def to_python(self, value: Any) -> Any:
        return super().to_python(str(value or "").strip().removeprefix("$"))


class BudgetForm(forms.Form):
    team_dollars = DollarsField(
        label=_("For the whole team, in US dollars"), help_text=_("Over all of the team's connections.")
    )
    member_dollars = DollarsField(label=_("For each member, in US dollars"), help_text=_("It holds for you too."))
    unpriced_tokens = forms.IntegerField(
        label=_("For each member, in tokens of models with no price"),
        min_value=0,
        max_value=2_000_000_000,
        help_text=_("It applies once either sum is set. You can give a model a price on its connection's Models page."),
    )

    def __init__(self, data: Any, team: Team) -> None:
        self._team, budget = team, Budget.objects.filter(team=team).first() or Budget()
        super().__init__(data, initial={name: getattr(budget, name) for name in _FIELDS})

    @transaction.atomic
    def save(self, actor: User) -> None:
        team, values = self._team, self.cleaned_data
        if values["team_dollars"] is None and values["member_dollars"] is None:
            if Budget.objects.filter(team=team).delete()[0]:
                record(actor, Action.BUDGET_REMOVED, team.pk)
        elif self.has_changed():
            Budget.objects.update_or_create(team=team, defaults=values)
            sums = {name: "∞" if values[name] is None else f"${values[name]:,.2f}" for name in _FIELDS[:2]}
            record(actor, Action.BUDGET_CHANGED, team.pk, **sums, tokens=f"{values['unpriced_tokens']:,}")
