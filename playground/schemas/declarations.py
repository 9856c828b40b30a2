"""Function declarations: finding them in what was pasted, and checking them. A declaration is never altered."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.core import limits
from playground.gemini.json_types import JsonObject, as_text
from playground.schemas.checks import first_fault
from playground.schemas.dialects import Dialect, subschemas
from playground.schemas.paths import quote

SCHEMA_KEYS: dict[Dialect, str] = {"json": "parametersJsonSchema", "openapi": "parameters"}

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}")
_WRAPPERS = ("tools", "functionDeclarations", "function_declarations")
_KEYS = {"name", "description", "behavior", "response", "responseJsonSchema", *SCHEMA_KEYS.values()}


def unwrap(value: Any) -> Iterator[Any]:
    """What stands in the place of declarations in one of them, a list, a tool, or a whole request."""
    if isinstance(value, list):
        for item in value:
            yield from unwrap(item)
    elif isinstance(value, dict) and (wrapper := next((key for key in _WRAPPERS if key in value), None)):
        yield from unwrap(value[wrapper])
    elif value is not None:
        yield value


def parameters_of(declaration: JsonObject) -> tuple[Any, Dialect]:
    dialect: Dialect = "openapi" if SCHEMA_KEYS["openapi"] in declaration else "json"
    return declaration.get(SCHEMA_KEYS[dialect]), dialect


def check_name(name: object) -> None:
    if not _NAME.fullmatch(as_text(name)):
        raise ValidationError(
            _("A name starts with a letter or _, and has at most 128 of A to Z, a to z, digits, _ . : and -.")
        )


def check_root(schema: object) -> None:
    if not (isinstance(schema, dict) and as_text(schema.get("type")).lower() == "object"):
        raise ValidationError(_("The parameters must be a schema of type object, with one property for each."))


def check_declarations(declarations: Sequence[JsonObject]) -> None:
    """Raise ValidationError for the first fault. It waits for the schema worker, once for all of them."""
    if len(declarations) > limits.FUNCTIONS:
        raise ValidationError(_("There can be at most %(limit)d functions.") % {"limit": limits.FUNCTIONS})
    names: set[str] = set()
    for number, declaration in enumerate(declarations, 1):
        if "name" not in declaration:
            message = _('Item %(number)d has no "name". Only functions go here; built-in tools have their own section.')
            raise ValidationError(message % {"number": number})
        try:
            _check_shape(declaration, names)
        except ValidationError as error:
            raise ValidationError(f"{quote(declaration['name'])}: {error.messages[0]}") from None
        names.add(declaration["name"])
    with_schema = [each for each in declarations if parameters_of(each)[0] is not None]
    if fault := first_fault([parameters_of(each) for each in with_schema]):
        raise ValidationError(f"{quote(with_schema[fault[0]]['name'])}: {fault[1]}")


def _check_shape(declaration: JsonObject, earlier_names: set[str]) -> None:
    check_name(declaration["name"])
    if declaration["name"] in earlier_names:
        raise ValidationError(_("Two functions have this name. Rename or remove one."))
    if unknown := next((key for key in declaration if key not in _KEYS), None):
        message = _('A declaration has no %(key)s. It takes "name", "description", and "%(openapi)s" or "%(json)s".')
        raise ValidationError(message % {"key": quote(unknown), "openapi": "parameters", "json": SCHEMA_KEYS["json"]})
    if not isinstance(declaration.get("description", ""), str):
        raise ValidationError(_("The description must be text."))
    if all(key in declaration for key in SCHEMA_KEYS.values()):
        raise ValidationError(_('It has both "parameters" and "parametersJsonSchema". Keep one of them.'))
    schema, dialect = parameters_of(declaration)
    if SCHEMA_KEYS[dialect] in declaration:
        check_root(schema)
    if dialect == "openapi" and any(isinstance(each.get("type"), list) for _path, each in subschemas(schema)):
        raise ValidationError(_('A list of types is JSON Schema. Rename "parameters" to "parametersJsonSchema".'))
