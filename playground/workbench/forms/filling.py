"""Settings as someone would type them into the form."""

from decimal import Decimal
from typing import Any

from django import forms

from playground.gemini.settings import Settings
from playground.schemas.forms import JsonField
from playground.workbench.forms.fields import LinesField
from playground.workbench.forms.results import as_typed
from playground.workbench.forms.sections.tool_fields import McpServersField
from playground.workbench.forms.sections.variables import VariablesField
from playground.workbench.forms.settings import SECTION_FIELDS, SECTIONS


def draft_of(settings: Settings) -> dict[str, str]:
    """Every field but the connection, blank where it is unset. `SettingsForm.settings` reads it back."""
    values = {name: value for section in SECTIONS for name, value in section.values(settings).items()}
    return {
        name: _typed(field, values.get(name)) for name, field in SECTION_FIELDS.items() if name != "without_signatures"
    }


def _typed(field: forms.Field, value: Any) -> str:
    if value is None or value is False or value == []:
        return ""
    if isinstance(field, JsonField | McpServersField | VariablesField):
        return as_typed(value)
    match value:
        case True:
            return "on"
        case float():
            # Without an exponent, which the field does not read.
            return format(Decimal(str(value)).normalize(), "f")
        case list() if isinstance(field, LinesField):
            return field.as_typed(value)
        case list():
            return ("\n" if isinstance(field.widget, forms.Textarea) else ", ").join(value)
    return str(value)
