from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.core import limits
from playground.datasets.columns import check_names
from playground.teams.access import teams_of
from playground.teams.models import WORKING_ROLES, Team


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=limits.DATASET_NAME_CHARACTERS, error_messages={"required": _("Name the dataset.")}
    )


class PlaceForm(NameForm):
    team = forms.ModelChoiceField(
        Team.objects.none(),
        label=_("Belongs to"),
        required=False,
        empty_label=_("Only me"),
        help_text=_("A team's members can read it, and its owners and editors can change it."),
    )

    def __init__(self, user: User, *args: Any, may_move: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        team: Any = self.fields["team"]
        team.queryset = teams_of(user, WORKING_ROLES).order_by("name")
        if not may_move:
            team.disabled = True
            team.help_text = _("Only its maker and the team's owner can move or delete it.")


class NewForm(PlaceForm):
    columns = forms.CharField(
        label=_("Columns"),
        initial="input\nexpected",
        widget=forms.Textarea({"rows": 4}),
        help_text=_("One on each line. A column fills the prompt's variable of the same name."),
    )

    def clean_columns(self) -> list[str]:
        names = [line.strip() for line in self.cleaned_data["columns"].replace("\t", "\n").splitlines() if line.strip()]
        check_names(names)
        return names
