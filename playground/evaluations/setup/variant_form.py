"""One variant: a prompt version, where it runs, and what is changed about it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.connections.catalog import model_facts
from playground.connections.models import Connection
from playground.evaluations.engine.plans import VariantPlan
from playground.evaluations.setup.fields import ModelField, one_of, set_choices
from playground.evaluations.setup.offer import Offer
from playground.gemini.facts import THINKING_LEVELS
from playground.gemini.settings import ENUM_TYPE, JSON_TYPE, Settings
from playground.runs.copies import copied_settings
from playground.workbench.differences import differences
from playground.workbench.forms.advice import sampling_note, thinking_notes
from playground.workbench.forms.fields import NumberField

CHANGEABLE = ("model", "temperature", "thinking_level")


class VariantForm(forms.Form):
    use_required_attribute = False

    version = one_of(_("Prompt version"), _("Choose a prompt version."))
    connection = one_of(_("Connection"), _("Choose a connection."))
    model = ModelField(label=_("Model"))
    temperature = NumberField(0, 2, label=_("Temperature"))
    thinking_level = one_of(_("Thinking level"))

    def __init__(self, data: Mapping[str, str], key: str, offer: Offer) -> None:
        super().__init__(data, prefix=f"variant-{key}")
        self.key = key
        self.chosen_version = offer.versions.get(self["version"].data)
        self.chosen_connection = offer.connections.get(self["connection"].data)
        saved = self.chosen_version.settings if self.chosen_version else {}
        self.saved = Settings(**copied_settings(saved))
        levels = [(level, level.capitalize()) for level in THINKING_LEVELS]
        set_choices(self.fields["version"], offer.version_choices())
        set_choices(self.fields["connection"], offer.connection_choices())
        set_choices(self.fields["thinking_level"], [("", gettext("As saved")), *levels])
        self.fields["model"].widget.attrs |= {
            "placeholder": self.saved.agent or self.saved.model,
            "list": f"models-{self['connection'].data}",
        }
        self.fields["temperature"].widget.attrs["placeholder"] = saved.get("temperature", gettext("As saved"))

    @property
    def has_changes(self) -> bool:
        return any(self[name].data for name in CHANGEABLE)

    @property
    def asks_for_structure(self) -> bool:
        saved = self.saved
        return bool(saved.schema or saved.extra or saved.response_type in (JSON_TYPE, ENUM_TYPE))

    def settings(self) -> Settings:
        settings, typed = self.saved, self.cleaned_data
        if typed.get("model"):
            settings = replace(settings, model=typed["model"], agent="")
        if typed.get("temperature") is not None:
            settings = replace(settings, temperature=typed["temperature"])
        if typed.get("thinking_level"):
            # The two together are refused.
            settings = replace(settings, thinking_level=typed["thinking_level"], thinking_budget=None)
        return settings

    def advice(self) -> list[str]:
        if self.chosen_connection is None or self.errors:
            return []
        settings = self.settings()
        facts = model_facts(self.chosen_connection, settings.model)
        notes = [*thinking_notes(settings, facts), *sampling_note("temperature", settings, facts)]
        return [f"{self[name].label}: {note}" if name in self.fields else note for name, note in notes]


def labelled(variants: Sequence[VariantPlan], is_shared: bool) -> list[VariantPlan]:
    """Each named by what sets it apart from the others."""
    settings = [Settings(**{name: getattr(each.settings, name) for name in CHANGEABLE}) for each in variants]
    changed = differences([each.to_json() for each in settings])
    versions, connections = {v.version for v in variants}, {v.connection for v in variants}
    seen = Counter[str]()
    named = []
    for variant, changes in zip(variants, changed, strict=True):
        words = [change.short for change in changes]
        if len(connections) > 1 and variant.connection:
            words.append(_connection_name(variant.connection, is_shared))
        label = " · ".join([variant.label, *words] if len(versions) > 1 or not words else words)
        seen[label] += 1
        named.append(replace(variant, label=label if seen[label] == 1 else f"{label} ({seen[label]})"))
    return named


def _connection_name(connection: Connection, is_shared: bool) -> str:
    return gettext("A personal connection") if is_shared and connection.owner_id else connection.label
