"""The two ways to write a schema for Gemini: JSON Schema, and a subset of OpenAPI."""

from collections.abc import Iterator
from typing import Literal

from playground.gemini.declarations import camel_case
from playground.gemini.json_types import JsonObject, as_object
from playground.schemas.paths import Path

Dialect = Literal["json", "openapi"]

_SHARED_KEYWORDS = {
    *("type", "format", "title", "description", "enum", "items", "minItems", "maxItems", "minimum", "maximum"),
    *("anyOf", "properties", "required", "propertyOrdering"),
}
_HONOURED = {
    "json": _SHARED_KEYWORDS | {"$id", "$defs", "$ref", "$anchor", "prefixItems", "oneOf", "additionalProperties"},
    "openapi": _SHARED_KEYWORDS
    | {"nullable", "minProperties", "maxProperties", "minLength", "maxLength", "pattern", "example", "default"},
}

_HOLD_NAMED_SCHEMAS = {"properties", "$defs", "definitions", "patternProperties", "dependentSchemas"}
_HOLD_SCHEMAS = {
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties"),
    *("unevaluatedProperties", "propertyNames", "anyOf", "any_of", "oneOf", "allOf", "not", "if", "then", "else"),
}


def is_honoured(keyword: str, dialect: Dialect) -> bool:
    return (camel_case(keyword) if dialect == "openapi" else keyword) in _HONOURED[dialect]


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
