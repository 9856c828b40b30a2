from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.connections.models import Connection
from playground.core import limits
from playground.core.forms import SegmentedRadio
from playground.gemini.extra import secret_fields
from playground.gemini.facts import normalise_model_id
from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import UnsendableError
from playground.gemini.settings import ENUM_TYPE, JSON_TYPE, PLAIN_TYPE, Settings
from playground.schemas.checks import check_schema
from playground.schemas.forms import JsonObjectField
from playground.workbench.forms.fields import LinesField, LongTextField, NumberField, SwitchField

INT32 = 2**31
DEFAULT = ("", _("Default"))
THRESHOLDS = [
    DEFAULT,
    ("off", _("Filter off")),
    ("block_none", _("Rate, but block nothing")),
    ("block_only_high", _("Block high risk")),
    ("block_medium_and_above", _("Block medium and high risk")),
    ("block_low_and_above", _("Block low, medium and high risk")),
]
UNSENDABLE = {
    "history-in-extra": _("The conversation supplies the history, so it cannot be set here."),
    "two-schemas": _("This makes both responseJsonSchema and responseSchema. Keep one of them."),
}


def _choice(label: Any, choices: Sequence[tuple[str, Any]], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False, **options)


class SettingsForm(forms.Form):
    """Each field is named after the setting that it fills."""

    use_required_attribute = False

    connection = forms.ChoiceField(
        label=_("Connection"),
        error_messages={
            "required": _("Choose a connection. With no key, choose the sandbox."),
            "invalid_choice": _("That connection is gone. Choose another."),
        },
    )
    model = forms.CharField(
        label=_("Model"),
        max_length=limits.MODEL_ID_CHARACTERS,
        error_messages={"required": _("Choose a model, or type its id.")},
    )
    stream = forms.BooleanField(label=_("Stream"), required=False)
    system_instruction = LongTextField(
        label=_("System instruction"),
        widget=forms.Textarea({"rows": 1, "placeholder": _("Optional role or rules")}),
    )

    thinking_level = _choice(
        _("Thinking"),
        [
            DEFAULT,
            ("minimal", _("Min")),
            ("low", _("Low")),
            ("medium", _("Med")),
            ("high", _("High")),
            ("xhigh", _("XHigh")),
        ],
        widget=SegmentedRadio,
    )
    include_thoughts = SwitchField(label=_("Show thought summaries"))
    temperature = NumberField(0, 2, label=_("Temperature"))
    max_output_tokens = NumberField(1, INT32 - 1, whole=True, label=_("Max output tokens"))

    response_type = _choice(
        _("Reply format"),
        [
            ("", _("JSON if there is a schema")),
            (JSON_TYPE, _("JSON")),
            (ENUM_TYPE, _("One value of an enum")),
            (PLAIN_TYPE, _("Plain text")),
        ],
    )
    schema_dialect = _choice(_("Schema kind"), [("json", _("JSON")), ("openapi", _("OpenAPI"))], widget=SegmentedRadio)
    schema = JsonObjectField(label=_("JSON schema"))

    top_p = NumberField(0, 1, label=_("Top P"))
    top_k = NumberField(0, INT32 - 1, whole=True, label=_("Top K"))
    seed = NumberField(-INT32, INT32 - 1, whole=True, label=_("Seed"))
    candidate_count = NumberField(1, 8, whole=True, label=_("Candidates"))
    presence_penalty = NumberField(-2, 2, label=_("Presence penalty"))
    frequency_penalty = NumberField(-2, 2, label=_("Frequency penalty"))
    stop_sequences = LinesField(5, label=_("Stop sequences"), help_text=_("One a line. Write \\n for a line break."))

    safety_harassment = _choice(_("Harassment"), THRESHOLDS)
    safety_hate_speech = _choice(_("Hate speech"), THRESHOLDS)
    safety_sexually_explicit = _choice(_("Sexually explicit"), THRESHOLDS)
    safety_dangerous_content = _choice(_("Dangerous content"), THRESHOLDS)
    safety_jailbreak = _choice(_("Jailbreak"), THRESHOLDS)

    thinking_budget = NumberField(
        -1, INT32 - 1, whole=True, label=_("Thinking budget"), help_text=_("In tokens. 0 is off, and -1 is dynamic.")
    )
    service_tier = _choice(
        _("Service tier"), [DEFAULT, ("standard", _("Standard")), ("flex", _("Flex")), ("priority", _("Priority"))]
    )
    media_resolution = _choice(
        _("Media resolution"), [DEFAULT, ("low", _("Low")), ("medium", _("Medium")), ("high", _("High"))]
    )
    response_logprobs = SwitchField(label=_("Return log probabilities"))
    logprobs = NumberField(0, 20, whole=True, label=_("Top log probabilities"))
    civic_answers = SwitchField(label=_("Enhanced civic answers"))
    extra = JsonObjectField(label=_("Extra JSON"), help_text=_("Merged into the request body. A null removes a field."))

    without_signatures = forms.BooleanField(label=_("Without earlier signatures"), required=False)

    def __init__(self, data: Any, connections: Sequence[Connection]) -> None:
        super().__init__(data)
        choices = [(str(connection.pk), connection.name) for connection in connections]
        self.chosen_connection = next((each for each in connections if str(each.pk) == data.get("connection")), None)
        field = self.fields["connection"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices if self.chosen_connection else [("", gettext("Choose a connection")), *choices]

    def clean_model(self) -> str:
        model = normalise_model_id(self.cleaned_data["model"])
        if not model.strip(".") or not model.isprintable():
            raise ValidationError(self.fields["model"].error_messages["required"])
        return model

    def clean_schema_dialect(self) -> str:
        return self.cleaned_data["schema_dialect"] or "json"

    def clean_schema(self) -> JsonObject | None:
        schema: JsonObject | None = self.cleaned_data["schema"]
        if schema is not None:
            check_schema(schema, self.cleaned_data.get("schema_dialect", "json"))
        return schema

    def clean_extra(self) -> JsonObject | None:
        extra: JsonObject | None = self.cleaned_data["extra"]
        if names := secret_fields(extra or {}):
            message = gettext(
                "Remove “%(name)s”. Settings are stored and shown with each reply, so they hold no secrets."
            )
            raise ValidationError(message, params={"name": names[0]})
        return extra

    def clean(self) -> None:
        if self.cleaned_data.get("extra"):
            settings = self.settings()
            try:
                ADAPTERS[settings.protocol].build_request(settings, [])
            except UnsendableError as error:
                self.add_error("extra", UNSENDABLE[error.reason])

    def settings(self) -> Settings:
        """The settings of the fields that are valid."""
        values = self.cleaned_data
        safety = {
            name.removeprefix("safety_"): value
            for name, value in values.items()
            if name.startswith("safety_") and value
        }
        return Settings(
            safety=safety, **{field.name: values[field.name] for field in fields(Settings) if field.name in values}
        )
