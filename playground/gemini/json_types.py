"""Upstreams send any shape in any place. These read a value as the shape expected, or as empty."""

from typing import Any

JsonObject = dict[str, Any]


def as_object(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[JsonObject]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_count(value: object) -> int:
    return value if isinstance(value, int) and 0 <= value < 2**31 else 0


def without_unset(fields: JsonObject) -> JsonObject:
    """Leave out None and empty text and lists. Zero and false are values, and stay."""
    return {name: value for name, value in fields.items() if value not in (None, "", [])}
