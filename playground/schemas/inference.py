"""Writes the schema that an example suggests."""

import re
from collections import defaultdict
from datetime import datetime
from typing import Any

from playground.gemini.json_types import JsonObject
from playground.schemas.dialects import Dialect

_TYPE_NAMES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}

_DATE = r"\d{4}-\d\d-\d\d"
_DATE_FORMATS = {"date": _DATE, "date-time": rf"{_DATE}T([01]\d|2[0-3]):\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:[0-5]\d)"}
_EMAIL = r"(?=[^@]{1,64}@.{1,63}\Z)[\w+-]+(\.[\w+-]+)*@([a-z0-9]+(-[a-z0-9]+)*\.)+[a-z]{2,}"


def infer_schema(example: Any, dialect: Dialect) -> JsonObject:
    return _covering([example], dialect)


def _covering(values: list[Any], dialect: Dialect) -> JsonObject:
    """The schema for all the values that were seen in one place."""
    by_type: defaultdict[str, list[Any]] = defaultdict(list)
    for value in values:
        if value is not None:
            by_type[_TYPE_NAMES[type(value)]].append(value)
    if "number" in by_type:
        by_type.pop("integer", None)
    # A null or an empty array says nothing about the type. Text is the likeliest.
    schemas = [_of_type(name, seen, dialect) for name, seen in (by_type or {"string": []}).items()]
    schema: JsonObject = schemas[0] if len(schemas) == 1 else {"anyOf": schemas}
    if None in values:
        if dialect == "openapi":
            schema["nullable"] = True
        elif "anyOf" in schema:
            schemas.append({"type": "null"})
        else:
            schema["type"] = [schema["type"], "null"]
    return schema


def _of_type(name: str, values: list[Any], dialect: Dialect) -> JsonObject:
    schema: JsonObject = {"type": name.upper() if dialect == "openapi" else name}
    if name == "array":
        schema["items"] = _covering([item for value in values for item in value], dialect)
    elif name == "object":
        schema |= _members(values, dialect)
    elif name == "string" and len(formats := set(map(_format_of, values))) == 1 and None not in formats:
        schema["format"] = formats.pop()
    return schema


def _members(objects: list[JsonObject], dialect: Dialect) -> JsonObject:
    by_key: defaultdict[str, list[Any]] = defaultdict(list)
    for each in objects:
        for key, value in each.items():
            by_key[key].append(value)
    members: JsonObject = {"properties": {key: _covering(values, dialect) for key, values in by_key.items()}}
    if required := [key for key, values in by_key.items() if len(values) == len(objects)]:
        members["required"] = required
    # In this dialect the order of the properties themselves means nothing.
    if dialect == "openapi" and by_key:
        members["propertyOrdering"] = list(by_key)
    return members


def _format_of(text: str) -> str | None:
    if re.fullmatch(_EMAIL, text, re.ASCII | re.IGNORECASE):
        return "email"
    for name, pattern in _DATE_FORMATS.items():
        if re.fullmatch(pattern, text, re.ASCII):
            try:
                datetime.fromisoformat(text)
            except ValueError:
                return None
            return name
    return None
