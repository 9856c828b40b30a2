"""The two ways to write a schema for Gemini: JSON Schema, and a subset of OpenAPI."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from playground.gemini.json_types import JsonObject, as_object
from playground.schemas.paths import Path

Dialect = Literal["json", "openapi"]

TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")

_SHARED_KEYWORDS = {
    *("type", "format", "title", "description", "enum", "items", "minItems", "maxItems", "minimum", "maximum"),
    *("anyOf", "properties", "required", "propertyOrdering"),
}
_HONOURED = {
    "json": _SHARED_KEYWORDS | {"$id", "$defs", "$ref", "$anchor", "prefixItems", "oneOf", "additionalProperties"},
    "openapi": _SHARED_KEYWORDS
    | {"nullable", "minProperties", "maxProperties", "minLength", "maxLength", "pattern", "example", "default"},
}
_NUMERIC = {"minItems", "maxItems", "minProperties", "maxProperties", "minLength", "maxLength", "minimum", "maximum"}

_HOLD_NAMED_SCHEMAS = {"properties", "$defs", "definitions", "patternProperties", "dependentSchemas"}
_HOLD_SCHEMAS = {
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties"),
    *("unevaluatedProperties", "propertyNames", "anyOf", "any_of", "oneOf", "allOf", "not", "if", "then", "else"),
}


def is_honoured(keyword: str, dialect: Dialect) -> bool:
    return (_camel_case(keyword) if dialect == "openapi" else keyword) in _HONOURED[dialect]


def subschemas(schema: object, path: Path = ()) -> Iterator[tuple[Path, JsonObject]]:
    """Yield a schema and each schema within it. Property names and the contents of enum or const are only data."""
    if isinstance(schema, list):
        for index, item in enumerate(schema):
            yield from subschemas(item, (*path, index))
    elif isinstance(schema, dict):
        yield path, schema
        for keyword, value in schema.items():
            if keyword in _HOLD_SCHEMAS:
                yield from subschemas(value, (*path, keyword))
            elif keyword in _HOLD_NAMED_SCHEMAS:
                for name, member in as_object(value).items():
                    yield from subschemas(member, (*path, keyword, name))


def from_openapi(schema: Any) -> Any:
    """Return the JSON Schema that means the same. Whatever is malformed passes through, for the validator to name."""
    if not isinstance(schema, dict):
        return schema
    result = {_camel_case(keyword): value for keyword, value in schema.items()}
    for keyword in _NUMERIC & result.keys():
        result[keyword] = _unquoted(result[keyword])
    if "items" in result:
        result["items"] = from_openapi(result["items"])
    if isinstance(result.get("properties"), dict):
        result["properties"] = {name: from_openapi(member) for name, member in result["properties"].items()}
    if isinstance(result.get("anyOf"), list):
        result["anyOf"] = [from_openapi(member) for member in result["anyOf"]]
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


def _camel_case(keyword: str) -> str:
    return re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), keyword)
