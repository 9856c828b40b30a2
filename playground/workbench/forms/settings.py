from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.connections.models import Connection
from playground.core import limits
from playground.gemini.facts import normalise_model_id
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import UnsendableError
from playground.gemini.settings import Settings
from playground.workbench.forms.fields import LongTextField, SwitchField
from playground.workbench.forms.sections.advanced import Advanced
from playground.workbench.forms.sections.base import Section
from playground.workbench.forms.sections.common import Common
from playground.workbench.forms.sections.functions import Functions
from playground.workbench.forms.sections.interactions import Interactions
from playground.workbench.forms.sections.output import MediaOutput
from playground.workbench.forms.sections.safety import Safety
from playground.workbench.forms.sections.sampling import Sampling
from playground.workbench.forms.sections.structure import Structure
from playground.workbench.forms.sections.tools import Tools
from playground.workbench.forms.sections.variables import Variables

UNSENDABLE = {
    "history-in-extra": _("The conversation supplies the history, so it cannot be set here."),
    "two-schemas": _("This makes both responseJsonSchema and responseSchema. Keep one of them."),
}


class Basics(Section):
    """What the page places by hand."""

    id = "basics"
    fields = {
        "model": forms.CharField(
            label=_("Model"),
            max_length=limits.MODEL_ID_CHARACTERS,
            error_messages={"required": _("Choose a model, or type its id.")},
        ),
        "system_instruction": LongTextField(
            label=_("System instruction"),
            widget=forms.Textarea({"rows": 1, "placeholder": _("Optional role or rules")}),
        ),
        "without_signatures": SwitchField(label=_("Without earlier signatures")),
    }


SECTIONS = [
    *(Basics(), Common(), Variables(), Interactions(), Structure(), Functions()),
    *(Tools(), MediaOutput(), Sampling(), Safety(), Advanced()),
]
SECTION_FIELDS = {name: field for section in SECTIONS for name, field in section.fields.items()}


class SettingsForm(forms.Form):
    use_required_attribute = False

    connection = forms.ChoiceField(
        label=_("Connection"),
        error_messages={
            "required": _("Choose a connection. With no key, choose the sandbox."),
            "invalid_choice": _("That connection is gone. Choose another."),
        },
    )

    def __init__(self, data: Any, user: User, connections: Sequence[Connection]) -> None:
        super().__init__(data)
        self.user = user
        # No form changes these, so they are shared instead of copied for each request.
        self.fields |= SECTION_FIELDS
        choices = [(str(connection.pk), connection.label) for connection in connections]
        self.chosen_connection = next((each for each in connections if str(each.pk) == data.get("connection")), None)
        field = self.fields["connection"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices if self.chosen_connection else [("", gettext("Choose a connection")), *choices]

    def clean_model(self) -> str:
        model = normalise_model_id(self.cleaned_data["model"])
        if not model.strip(".") or not model.isprintable():
            raise ValidationError(self.fields["model"].error_messages["required"])
        return model

    def clean(self) -> None:
        for section in SECTIONS:
            section.check(self, self.user)
        if self.cleaned_data.get("extra"):
            settings = self.settings()
            try:
                ADAPTERS[settings.protocol].build_request(settings, [])
            except UnsendableError as error:
                self.add_error("extra", UNSENDABLE[error.reason])

    def settings(self) -> Settings:
        """The settings of the fields that are valid."""
        return Settings(
            **{name: value for each in SECTIONS for name, value in each.settings(self.cleaned_data).items()}
        )
