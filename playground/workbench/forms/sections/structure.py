from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.core.forms import SegmentedRadio
from playground.gemini.facts import ModelFacts
from playground.gemini.json_types import JsonObject
from playground.gemini.settings import ENUM_TYPE, JSON_TYPE, PLAIN_TYPE, Settings
from playground.schemas.checks import check_schema, schema_notes
from playground.schemas.forms import JsonObjectField
from playground.workbench.forms.sections.base import Note, Section, choice

_FORMATS = [
    ("", _("JSON if there is a schema")),
    (JSON_TYPE, _("JSON")),
    (ENUM_TYPE, _("One value of an enum")),
    (PLAIN_TYPE, _("Plain text")),
]


class Structure(Section):
    id = "structure"
    title = _("Structured output")
    fields = {
        "response_type": choice(_("Reply format"), _FORMATS),
        "schema_dialect": choice(
            _("Schema kind"), [("json", _("JSON")), ("openapi", _("OpenAPI"))], widget=SegmentedRadio
        ),
        "schema": JsonObjectField(label=_("JSON schema")),
    }

    def check(self, form: forms.Form, user: User) -> None:
        values = self.settings(form.cleaned_data)
        if values.get("schema") is not None:
            try:
                check_schema(values["schema"], values["schema_dialect"])
            except ValidationError as error:
                form.add_error("schema", error)

    def settings(self, cleaned: JsonObject) -> JsonObject:
        return super().settings(cleaned) | {"schema_dialect": cleaned.get("schema_dialect") or Settings.schema_dialect}

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        if settings.schema is None:
            if settings.response_type == ENUM_TYPE:
                yield "schema", gettext("An enum reply needs a schema that lists the values.")
        elif settings.response_type == PLAIN_TYPE:
            yield "schema", gettext("The schema is not sent while the reply format is plain text.")
        else:
            yield from (("schema", note) for note in schema_notes(settings.schema, settings.schema_dialect))

    def summary(self, form: forms.Form, settings: Settings) -> str:
        kind = settings.response_type
        if kind == ENUM_TYPE:
            return gettext("Enum")
        if kind != PLAIN_TYPE and (form["schema"].data or "").strip():
            return gettext("Schema")
        return gettext("Off") if kind in ("", PLAIN_TYPE) else gettext("JSON")

    def described(self, stored: JsonObject) -> Iterator[tuple[Any, Any]]:
        return super().described(stored if "schema" in stored else stored | {"schema_dialect": None})
