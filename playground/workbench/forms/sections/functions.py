import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.conversations.mocks import DEFAULT_ROUNDS
from playground.core import limits
from playground.gemini.facts import ModelFacts
from playground.gemini.json_types import JsonObject
from playground.gemini.settings import Settings
from playground.schemas.declarations import check_declarations, parameters_of
from playground.schemas.dialects import is_honoured, subschemas
from playground.schemas.forms import JsonObjectField
from playground.schemas.paths import quote
from playground.workbench.forms.declarations import DeclarationsField
from playground.workbench.forms.fields import NumberField
from playground.workbench.forms.sections.base import DEFAULT, Note, Section, choice

_NOTES_SHOWN = 3
_MODES = [
    DEFAULT,
    ("auto", _("Auto: a call or text")),
    ("any", _("Any: always a call")),
    ("validated", _("Validated: a valid call or text")),
    ("none", _("None: never a call")),
]


class NamesField(forms.Field):
    """Names apart by commas or spaces. A list copied from code reads the same."""

    def to_python(self, value: Any) -> list[str]:
        return list(dict.fromkeys(re.findall(r"""[^\s,，、;"'\[\]]+""", value or "")))


class Functions(Section):
    id = "functions"
    title = _("Functions")
    template = "workbench/settings/_functions.html"
    fields = {
        "functions": DeclarationsField(
            label=_("Declarations"), help_text=_("Paste one, a list, or the tools of a request.")
        ),
        "calling_mode": choice(_("Calling mode"), _MODES),
        "allowed_functions": NamesField(
            label=_("Allowed names"), required=False, widget=forms.TextInput({"placeholder": _("all")})
        ),
        "mock_results": JsonObjectField(
            label=_("Mock results"), help_text=_("By function name. They answer calls by themselves.")
        ),
        "mock_rounds": NumberField(0, limits.MOCK_ROUNDS, whole=True, label=_("Mock rounds in a row")),
    }
    fields["mock_rounds"].widget.attrs["placeholder"] = DEFAULT_ROUNDS

    def check(self, form: forms.Form, user: User) -> None:
        if (declarations := form.cleaned_data.get("functions")) is None:
            return
        try:
            check_declarations(declarations)
        except ValidationError as error:
            form.add_error("functions", error)
            return
        names = {each["name"] for each in declarations}
        if unknown := [name for name in form.cleaned_data["allowed_functions"] if name not in names]:
            message = gettext("%(name)s is not declared. Declare it, or remove it here.")
            form.add_error("allowed_functions", message % {"name": quote(unknown[0])})

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        yield from islice(_refused_keywords(settings.functions), _NOTES_SHOWN)
        if settings.calling_mode and not settings.functions:
            yield "calling_mode", gettext("Google refuses a calling mode while no function is declared.")
        if settings.allowed_functions and settings.calling_mode not in ("any", "validated"):
            yield "calling_mode", gettext("Google takes allowed names only with the mode Any or Validated.")
        if settings.calling_mode == "any" and settings.mock_results:
            yield "mock_rounds", gettext("In the mode Any every reply is a call, so mocks go on until this cap.")
        names = {each["name"] for each in settings.functions}
        if stray := [name for name in settings.mock_results or {} if names and name not in names]:
            yield "mock_results", gettext("%(name)s is not a declared function.") % {"name": quote(stray[0])}

    def summary(self, form: forms.Form, settings: Settings) -> str:
        if count := len(settings.functions):
            return ngettext("%d declared", "%d declared", count) % count
        return gettext("Not valid") if "functions" in form.errors else gettext("None")


def _refused_keywords(declarations: list[JsonObject]) -> Iterator[Note]:
    for declaration in declarations:
        schema, dialect = parameters_of(declaration)
        keywords = (keyword for _path, each in subschemas(schema) for keyword in each)
        if dialect == "openapi" and (refused := next((k for k in keywords if not is_honoured(k, dialect)), None)):
            note = gettext('%(name)s: Google refuses %(keyword)s in "parameters". Use "parametersJsonSchema" instead.')
            yield "functions", note % {"name": quote(declaration["name"]), "keyword": quote(refused)}
