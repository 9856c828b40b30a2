"""The declarations as a field, and the form that edits one of them."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.core.forms import SegmentedRadio
from playground.gemini.json_types import JsonObject, as_text, without_unset
from playground.schemas.checks import check_schema
from playground.schemas.declarations import SCHEMA_KEYS, check_name, check_root, parameters_of, unwrap
from playground.schemas.forms import JsonField, JsonObjectField
from playground.workbench.forms.fields import LongTextField
from playground.workbench.forms.results import as_typed, read_response


class DeclarationsField(JsonField):
    """A list of objects, out of whatever wraps them. Whether they are good declarations is checked apart."""

    def to_python(self, value: Any) -> list[JsonObject]:
        declarations = list(unwrap(super().to_python(value)))
        if not all(isinstance(each, dict) for each in declarations):
            raise ValidationError(gettext('Each function must be an object, such as {"name": "lookup_order"}.'))
        return declarations


class DeclaredForm(forms.Form):
    """The two settings that the editor rewrites, and which function it is at."""

    functions = DeclarationsField()
    mock_results = JsonObjectField()
    position = forms.IntegerField(required=False, min_value=0)

    @property
    def declarations(self) -> list[JsonObject]:
        return list(self.cleaned_data["functions"])

    @property
    def mocks(self) -> JsonObject:
        return dict(self.cleaned_data["mock_results"] or {})

    @property
    def place(self) -> slice:
        """Where the chosen function stands. For a new one, that is the empty end of the list."""
        position = self.cleaned_data["position"]
        start = len(self.declarations) if position is None else position
        return slice(start, start + 1)

    @property
    def chosen(self) -> JsonObject:
        return next(iter(self.declarations[self.place]), {})

    def replace_chosen(self, declaration: JsonObject | None = None, mock: JsonObject | None = None) -> JsonObject:
        """The new text of both settings, with this in the chosen function's place."""
        declarations, mocks = self.declarations, self.mocks
        declarations[self.place] = [declaration] if declaration else []
        if not any(each.get("name") == self.chosen.get("name") for each in declarations if each is not declaration):
            mocks.pop(as_text(self.chosen.get("name")), None)
        if declaration and mock is not None:
            mocks[declaration["name"]] = mock
        values = {"functions": declarations, "mock_results": mocks}
        return {name: as_typed(value) if value else "" for name, value in values.items()}


class FunctionForm(forms.Form):
    use_required_attribute = False

    name = forms.CharField(
        label=_("Name"),
        validators=[check_name],
        widget=forms.TextInput({"autofocus": True, "spellcheck": "false", "autocapitalize": "off"}),
    )
    description = LongTextField(
        label=_("Description"),
        help_text=_("The model decides from this when to call it."),
        widget=forms.Textarea({"rows": 2}),
    )
    dialect = forms.ChoiceField(
        label=_("Schema kind"), choices=[("json", _("JSON")), ("openapi", _("OpenAPI"))], widget=SegmentedRadio
    )
    parameters = JsonObjectField(label=_("Parameters"))
    mock = LongTextField(
        label=_("Mock result"),
        help_text=_("Optional, as JSON or plain text. It answers each call by itself."),
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
    )

    def __init__(self, data: Any, declared: DeclaredForm) -> None:
        self.declared, chosen = declared, declared.chosen
        schema, dialect = parameters_of(chosen)
        name = as_text(chosen.get("name"))
        mock = as_typed(declared.mocks[name]) if name in declared.mocks else ""
        initial = {"name": name, "description": chosen.get("description"), "dialect": dialect, "mock": mock}
        super().__init__(data, prefix="function", initial=initial | {"parameters": schema and as_typed(schema)})

    def clean_name(self) -> str:
        others = self.declared.declarations
        del others[self.declared.place]
        name: str = self.cleaned_data["name"]
        if any(each.get("name") == name for each in others):
            raise ValidationError(gettext("Another function has this name."))
        return name

    def clean_parameters(self) -> JsonObject | None:
        schema: JsonObject | None = self.cleaned_data["parameters"]
        if schema is not None:
            check_root(schema)
            check_schema(schema, self.cleaned_data.get("dialect", "json"))
        return schema

    def clean_mock(self) -> JsonObject | None:
        return read_response(text) if (text := self.cleaned_data["mock"]) else None

    def new_texts(self) -> JsonObject:
        values = self.cleaned_data
        edited = {"name": values["name"], "description": values["description"].strip()}
        edited |= dict.fromkeys(SCHEMA_KEYS.values()) | {SCHEMA_KEYS[values["dialect"]]: values["parameters"]}
        return self.declared.replace_chosen(without_unset(self.declared.chosen | edited), values["mock"])
