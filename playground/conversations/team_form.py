from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from playground.conversations.models import Conversation
from playground.core.forms import SegmentedRadio
from playground.teams.access import teams_of


class TeamShareForm(forms.Form):
    use_required_attribute = False

    team = forms.ChoiceField(
        label=_("Team"),
        required=False,
        error_messages={"invalid_choice": _("You are no longer in that team. Choose another.")},
    )
    access = forms.ChoiceField(
        label=_("Members may"), choices=[("view", _("View")), ("edit", _("Edit"))], widget=SegmentedRadio
    )

    def __init__(self, conversation: Conversation, data: Any = None) -> None:
        initial = {"team": conversation.team_id, "access": "edit" if conversation.team_can_edit else "view"}
        super().__init__(data, initial=initial, auto_id="team-share-%s")
        self.teams = {str(team.pk): team for team in teams_of(conversation.owner).order_by("name")}
        field = self.fields["team"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", _("None: keep it private")), *((id, team.name) for id, team in self.teams.items())]
