from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from playground.core import limits
from playground.gemini.facts import ModelFacts
from playground.gemini.json_types import JsonObject, parse_json
from playground.gemini.settings import Settings
from playground.gemini.variables import NAME_CHARACTERS, is_name
from playground.rendering import displayable
from playground.workbench.forms.sections.base import Note, Section


class VariablesField(forms.Field):
    """A JSON object of names and their texts, which the page shows as a field for each."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"hidden": True}), **options)

    def to_python(self, value: Any) -> dict[str, str]:
        try:
            values = parse_json(value or "{}")
        except ValueError:
            values = None
        if not isinstance(values, dict) or not all(isinstance(text, str) for text in values.values()):
            raise ValidationError(gettext("The variables could not be read. Add them again."))
        if len(values) > limits.VARIABLES:
            message = gettext("There can be at most %(most)d variables. Remove some.")
            raise ValidationError(message, params={"most": limits.VARIABLES})
        if wrong := [name for name in values if not is_name(name)]:
            message = gettext("“%(name)s” cannot be a name. Use up to %(most)d letters, digits and underscores.")
            raise ValidationError(message, params={"name": displayable(wrong[0][:80]), "most": NAME_CHARACTERS})
        if (length := sum(map(len, values.values()))) > limits.VARIABLE_CHARACTERS:
            message = gettext("The values have %(length)s characters in all and the limit is %(limit)s. Shorten them.")
            raise ValidationError(message, params={"length": f"{length:,}", "limit": f"{limits.VARIABLE_CHARACTERS:,}"})
        return values


class Variables(Section):
    id = "variables"
    title = _("Variables")
    template = "workbench/settings/_variables.html"
    fields = {"variables": VariablesField(label=_("Variables"))}

    def values(self, settings: Settings) -> JsonObject:
        return {"variables": settings.variables or None}

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        if empty := [_place(name) for name, text in settings.variables.items() if not text]:
            note = ngettext(
                "%s has no value, and is sent as empty.", "%s have no value, and are sent as empty.", len(empty)
            )
            yield "variables", note % ", ".join(empty)

    def summary(self, form: forms.Form, settings: Settings) -> str:
        return ", ".join(settings.variables) or gettext("None")

    def described(self, stored: JsonObject) -> Iterator[tuple[Any, Any]]:
        for name, text in stored.get("variables", {}).items():
            yield _place(displayable(name)), text or gettext("(empty)")


def _place(name: str) -> str:
    return "{{" + name + "}}"
