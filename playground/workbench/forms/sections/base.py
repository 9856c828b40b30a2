from collections.abc import Iterator, Sequence
from dataclasses import fields as dataclass_fields
from typing import Any

from django import forms
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.gemini.facts import ModelFacts
from playground.gemini.json_types import JsonObject
from playground.gemini.settings import Settings

DEFAULT = ("", _("Default"))
INT32 = 2**31
Note = tuple[str, str]
"""A field's name, and what to say beside it. A note never keeps the user from sending."""

_SETTING_NAMES = {setting.name for setting in dataclass_fields(Settings)}


def choice(label: Any, choices: Sequence[tuple[str, Any]], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False, **options)


class Section:
    """One part of the settings column. Each of its fields has a single value, as drafts store them."""

    id: str
    title: Any = ""
    fields: dict[str, forms.Field]
    template = "workbench/settings/_fields.html"
    """Gets `group`, whose `controls` are by name; `workbench/settings/_control.html` draws one."""

    def check(self, form: forms.Form, user: User) -> None:
        """Add to the form's errors what no field can see by itself. `cleaned_data` lacks the invalid fields."""

    def settings(self, cleaned: JsonObject) -> JsonObject:
        """This section's arguments to `Settings`, from the fields that are valid."""
        return {name: cleaned[name] for name in self.fields if name in cleaned and name in _SETTING_NAMES}

    def values(self, settings: Settings) -> JsonObject:
        """The reverse of `settings`: the cleaned value of each field that is set."""
        return {name: getattr(settings, name) for name in self.fields if name in _SETTING_NAMES}

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        return iter(())

    def summary(self, form: forms.Form, settings: Settings) -> str:
        """What the closed row says."""
        labels = [str(field.label) for name, field in self.fields.items() if str(form[name].data or "").strip()]
        if len(labels) > 1:
            return ngettext("%d set", "%d set", len(labels)) % len(labels)
        return labels[0] if labels else gettext("Default")

    def label_of(self, setting: str) -> Any:
        """The words for a setting of this section that an adapter calls unplaced, or None for another's."""
        return self.fields[setting].label if setting in self.fields else None

    def described(self, stored: JsonObject) -> Iterator[tuple[Any, Any]]:
        """A label and a value for each setting of this section that a past run had. `stored` is `to_json()`."""
        for name, field in self.fields.items():
            if (value := stored.get(name)) is not None:
                choices: Any = field.choices if isinstance(field, forms.ChoiceField) and isinstance(value, str) else ()
                yield field.label, dict(choices).get(value, value) if choices else value
