"""The controls that are always in view."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.core.forms import SegmentedRadio
from playground.gemini.facts import ModelFacts
from playground.gemini.json_types import JsonObject
from playground.gemini.settings import Settings
from playground.workbench.forms.advice import sampling_note, thinking_notes
from playground.workbench.forms.fields import NumberField, SwitchField
from playground.workbench.forms.sections.base import DEFAULT, INT32, Note, Section, choice

# Below this, a model that thinks often has nothing left for its answer.
TIGHT_OUTPUT_LIMIT = 256
_LEVELS = [("minimal", _("Min")), ("low", _("Low")), ("medium", _("Med")), ("high", _("High")), ("xhigh", _("XHigh"))]
_PROTOCOLS = [("generate", "GenerateContent"), ("interactions", "Interactions")]


class Common(Section):
    id = "common"
    fields = {
        "protocol": choice(_("API"), _PROTOCOLS, widget=SegmentedRadio),
        "thinking_level": choice(_("Thinking"), [DEFAULT, *_LEVELS], widget=SegmentedRadio),
        "include_thoughts": SwitchField(label=_("Show thought summaries")),
        "temperature": NumberField(0, 2, label=_("Temperature")),
        "max_output_tokens": NumberField(1, INT32 - 1, whole=True, label=_("Max output tokens")),
        "stream": forms.BooleanField(label=_("Stream"), required=False),
    }

    def settings(self, cleaned: JsonObject) -> dict[str, Any]:
        return super().settings(cleaned) | {"protocol": cleaned.get("protocol") or Settings.protocol}

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        yield from thinking_notes(settings, facts)
        yield from sampling_note("temperature", settings, facts)
        limit = settings.max_output_tokens
        if limit and facts.output_token_limit and limit > facts.output_token_limit:
            note = gettext("%(model)s writes at most %(limit)s tokens.")
            yield "max_output_tokens", note % {"model": facts.id, "limit": f"{facts.output_token_limit:,}"}
        elif limit and limit < TIGHT_OUTPUT_LIMIT and facts.thinks and settings.thinking_budget != 0:
            yield "max_output_tokens", gettext("Thinking counts against this, and may leave nothing for the answer.")
