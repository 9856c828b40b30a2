"""A function's parameters as JSON Schema, in whichever dialect they were declared."""

import contextlib
import json
import re
from typing import Any

from playground.gemini.json_types import JsonObject, as_object

TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")
_NUMERIC = {"minItems", "maxItems", "minProperties", "maxProperties", "minLength", "maxLength", "minimum", "maximum"}


def json_parameters(declaration: JsonObject) -> JsonObject | None:
    """None for a function that declares no parameters."""
    fields = {camel_case(name): value for name, value in declaration.items()}
    return as_object(fields.get("parametersJsonSchema") or openapi_to_json_schema(fields.get("parameters"))) or None


def openapi_to_json_schema(schema: Any) -> Any:
    """Return the JSON Schema that means the same. Whatever is malformed passes through, for the validator to name."""
    if not isinstance(schema, dict):
        return schema
    result = {camel_case(keyword): value for keyword, value in schema.items()}
    for keyword in _NUMERIC & result.keys():
        result[keyword] = _unquoted(result[keyword])
    if "items" in result:
        result["items"] = openapi_to_json_schema(result["items"])
    if isinstance(result.get("properties"), dict):
        result["properties"] = {name: openapi_to_json_schema(member) for name, member in result["properties"].items()}
    if isinstance(result.get("anyOf"), list):
        result["anyOf"] = [openapi_to_json_schema(member) for member in result["anyOf"]]
    if isinstance(result.get("type"), str):
        result["type"] = result["type"].lower()
    if result.get("type") == "type_unspecified":
        del result["type"]
    # This dialect writes every enum value as a string, whatever the type.
    if result.get("type") in ("integer", "number", "boolean") and isinstance(result.get("enum"), list):
        result["enum"] = [_unquoted(option) for option in result["enum"]]
    if result.get("nullable") is True:
        _allow_null(result)
    return result


def _allow_null(schema: JsonObject) -> None:
    if schema.get("type") in TYPES and schema["type"] != "null":
        schema["type"] = [schema["type"], "null"]
    for keyword, null in (("enum", None), ("anyOf", {"type": "null"})):
        if isinstance(schema.get(keyword), list):
            schema[keyword] = [*schema[keyword], null]


def _unquoted(value: Any) -> Any:
    if isinstance(value, str):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def camel_case(keyword: str) -> str:
    return re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), keyword)
