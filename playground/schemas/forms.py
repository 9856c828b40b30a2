import json
from typing import Any, get_args

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from playground.core import limits
from playground.schemas.dialects import Dialect
from playground.schemas.reading import JsonMistake, is_blank, read_pasted
from playground.schemas.wording import describe_mistake


class JsonField(forms.Field):
    """Typed or pasted JSON. An error that has a place carries `line` and `column` in its params."""

    widget = forms.Textarea(attrs={"rows": 6, "spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"})
    empty_values = [None]
    object_only = False

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)

    def prepare_value(self, value: Any) -> Any:
        return json.dumps(value, indent=2, ensure_ascii=False) if isinstance(value, dict) else value

    def to_python(self, value: Any) -> Any:
        text = self.prepare_value(value) or ""
        # A browser submits each line break as two characters.
        if len(text) - text.count("\r\n") > limits.JSON_CHARACTERS:
            message = _("This is too large. Shorten it to %(limit)s characters or fewer.")
            raise ValidationError(message, code="too-large", params={"limit": f"{limits.JSON_CHARACTERS:,}"})
        if is_blank(text):
            return None
        try:
            return read_pasted(text, object_only=self.object_only)
        except JsonMistake as mistake:
            place = {"line": mistake.line, "column": mistake.column}
            raise ValidationError(describe_mistake(mistake), code=mistake.cause, params=place) from None


class JsonObjectField(JsonField):
    """A JSON object with its keys in the order typed, or None when left blank."""

    object_only = True


class DialectForm(forms.Form):
    dialect = forms.ChoiceField(choices=[(name, name) for name in get_args(Dialect)])


class SchemaForm(DialectForm):
    text = JsonObjectField()


class ExampleForm(DialectForm):
    text = JsonField(required=True, error_messages={"required": gettext_lazy("Paste an example of the JSON first.")})
