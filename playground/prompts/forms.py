from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.core import limits
from playground.prompts.models import Prompt
from playground.teams.access import teams_of
from playground.teams.models import WORKING_ROLES, Team


def _name_field(required: bool = True) -> forms.CharField:
    messages = {"required": _("Give the prompt a name.")}
    return forms.CharField(
        label=_("Name"), max_length=limits.TITLE_CHARACTERS, required=required, error_messages=messages
    )


def _team_field(user: User) -> "forms.ModelChoiceField[Team]":
    return forms.ModelChoiceField(
        teams_of(user, WORKING_ROLES).order_by("name"),
        label=_("Belongs to"),
        empty_label=_("Only me"),
        required=False,
        error_messages={"invalid_choice": _("You can no longer add prompts to that team. Choose another place.")},
    )


def _refuse_taken(name: str, user: User, team: Team | None, prompt: Prompt | None = None) -> None:
    namesakes = Prompt.readable(user).filter(team=team, name__iexact=name)
    if (namesakes.exclude(pk=prompt.pk) if prompt else namesakes).exists():
        raise ValidationError(gettext("There is already a prompt named “%(name)s” there.") % {"name": name})


class _PromptChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, prompt: Prompt) -> str:
        place = f" ({prompt.team.name})" if prompt.team else ""
        return gettext("v%(number)d of %(name)s") % {"number": prompt.latest_number + 1, "name": prompt.name + place}


class SaveForm(forms.Form):
    """It is posted with the workbench's form, so its fields have a prefix."""

    prefix = "library"
    use_required_attribute = False

    name = _name_field(required=False)
    note = forms.CharField(label=_("Note (optional)"), max_length=limits.VERSION_NOTE_CHARACTERS, required=False)
    with_examples = forms.BooleanField(label=_("Keep the earlier turns as examples"), required=False, initial=True)

    def __init__(self, data: Any, user: User, **options: Any) -> None:
        super().__init__(data, **options)
        self.user = user
        self.fields["team"] = _team_field(user)
        self.fields["target"] = _PromptChoice(
            Prompt.editable(user).select_related("team").order_by("-saved_at"),
            label=_("Save as"),
            empty_label=_("A new prompt"),
            required=False,
            error_messages={"invalid_choice": _("That prompt is gone, or no longer yours to change. Choose another.")},
        )

    def clean(self) -> None:
        if self.errors or self.cleaned_data["target"]:
            return
        try:
            _refuse_taken(_name_field().clean(self.cleaned_data["name"]), self.user, self.cleaned_data["team"])
        except ValidationError as error:
            self.add_error("name", error)


class RenameForm(forms.Form):
    name = _name_field()

    def __init__(self, data: Any, user: User, prompt: Prompt) -> None:
        super().__init__(data, initial={"name": prompt.name})
        self.user, self.prompt = user, prompt

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        _refuse_taken(name, self.user, self.prompt.team, self.prompt)
        return name


class MoveForm(forms.Form):
    def __init__(self, data: Any, user: User, prompt: Prompt) -> None:
        super().__init__(data, initial={"team": prompt.team_id})
        self.user, self.prompt = user, prompt
        self.fields["team"] = _team_field(user)

    def clean_team(self) -> Team | None:
        team: Team | None = self.cleaned_data["team"]
        _refuse_taken(self.prompt.name, self.user, team, self.prompt)
        return team
