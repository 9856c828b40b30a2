"""The settings column: where each control stands, and what is said beside it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.forms import BoundField
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from playground.connections.catalog import model_facts
from playground.gemini.facts import ModelFacts, built_in_facts
from playground.gemini.settings import ENUM_TYPE, PLAIN_TYPE
from playground.workbench.forms.advice import notes_on
from playground.workbench.forms.settings import SettingsForm

_IN_VIEW = ["thinking_level", "include_thoughts", "temperature", "max_output_tokens", "stream"]
_GROUPS = {
    "structure": (_("Structured output"), ["response_type", "schema_dialect", "schema"]),
    "sampling": (
        _("Sampling"),
        ["top_p", "top_k", "seed", "candidate_count", "presence_penalty", "frequency_penalty", "stop_sequences"],
    ),
    "safety": (_("Safety"), [name for name in SettingsForm.base_fields if name.startswith("safety_")]),
    "advanced": (
        _("Advanced"),
        [
            "thinking_budget",
            "service_tier",
            "media_resolution",
            "response_logprobs",
            "logprobs",
            "civic_answers",
            "extra",
        ],
    ),
}


@dataclass(frozen=True)
class Control:
    field: BoundField
    errors: list[str]
    notes: list[str]

    @property
    def widget(self) -> str:
        name = self.field.name
        described_by = f"feedback-{name} help-{name}" if self.field.help_text else f"feedback-{name}"
        return self.field.as_widget(attrs={"aria-describedby": described_by})


@dataclass(frozen=True)
class Group:
    id: str
    title: Any
    controls: list[Control]
    summary: str

    @property
    def tone(self) -> str:
        if any(control.errors for control in self.controls):
            return "bad"
        return "warn" if any(control.notes for control in self.controls) else ""


class Panel:
    def __init__(self, form: SettingsForm, *, is_running: bool = False) -> None:
        """Until the user presses Run, having no connection yet is no error."""
        errors = {name: list(map(str, messages)) for name, messages in form.errors.items()}
        if not is_running and not form.data.get("connection"):
            errors.pop("connection", None)
        self.form = form
        self.settings = form.settings()
        notes = defaultdict(list)
        for name, note in notes_on(self.settings, self.facts):
            notes[name].append(note)
        self.controls = {field.name: Control(field, errors.get(field.name, []), notes[field.name]) for field in form}

    @cached_property
    def facts(self) -> ModelFacts:
        connection, model = self.form.chosen_connection, self.form.cleaned_data.get("model", "")
        return model_facts(connection, model) if connection else built_in_facts(model)

    @property
    def model_line(self) -> str:
        facts, phrases = self.facts, []
        if tokens := facts.input_token_limit:
            size = f"{round(tokens / 2**20, 1):g}M" if tokens >= 10**6 else f"{max(1, round(tokens / 1024))}K"
            phrases.append(gettext("%s context") % size)
        if facts.input_price is not None and facts.output_price is not None:
            prices = {"input": _price(facts.input_price), "output": _price(facts.output_price)}
            phrases.append(gettext("%(input)s in, %(output)s out per million") % prices)
        return " · ".join(phrases) or (gettext("No facts about this id. It is sent as typed.") if facts.id else "")

    @property
    def in_view(self) -> list[Control]:
        return [self.controls[name] for name in _IN_VIEW]

    @cached_property
    def groups(self) -> list[Group]:
        groups = []
        for id, (title, names) in _GROUPS.items():
            controls = [self.controls[name] for name in names]
            summary = self._structure_summary() if id == "structure" else _summary(controls)
            groups.append(Group(id, title, controls, summary))
        return groups

    def _structure_summary(self) -> str:
        kind = self.settings.response_type
        if kind == ENUM_TYPE:
            return gettext("Enum")
        if kind != PLAIN_TYPE and self.form.data.get("schema", "").strip():
            return gettext("Schema")
        return gettext("Off") if kind in ("", PLAIN_TYPE) else gettext("JSON")


def _summary(controls: list[Control]) -> str:
    labels = [str(control.field.label) for control in controls if str(control.field.data or "").strip()]
    if len(labels) > 1:
        return ngettext("%d set", "%d set", len(labels)) % len(labels)
    return labels[0] if labels else gettext("Default")


def _price(dollars: Any) -> str:
    return f"${dollars:.0f}" if dollars % 1 == 0 else f"${dollars:.{max(2, -dollars.normalize().as_tuple().exponent)}f}"
