"""Upstreams send any shape in any place. These read a value as the shape expected, or as empty."""

import json
from collections.abc import Callable
from typing import Any

JsonObject = dict[str, Any]

# Deeper than Google's own messages go, and shallow enough for any recursive code that meets the value later.
NESTING_LEVELS = 128
# In a longer text, which is mostly base64, counting brackets takes more time than walking the value.
_COUNTED_CHARACTERS = 100_000


class TooDeepError(ValueError):
    pass


def parse_json(text: str, object_pairs_hook: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Any:
    """Raises ValueError if the text is not JSON, or is nested too deeply."""
    try:
        value = json.loads(text, object_pairs_hook=object_pairs_hook)
    except RecursionError:
        raise TooDeepError("Nested too deeply") from None
    may_be_deep = len(text) > _COUNTED_CHARACTERS or text.count("{") + text.count("[") > NESTING_LEVELS
    if may_be_deep and is_too_deep(value):
        raise TooDeepError("Nested too deeply")
    return value


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(NESTING_LEVELS):
        holders = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [item for holder in holders for item in holder]
    return any(isinstance(item, dict | list) for item in level)


def as_object(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_objects(value: object) -> list[JsonObject]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_count(value: object) -> int:
    return value if type(value) is int and 0 <= value < 2**31 else 0


def without_unset(fields: JsonObject) -> JsonObject:
    """Leave out None and empty text and lists. Zero and false are values, and stay."""
    return {name: value for name, value in fields.items() if value not in (None, "", [])}
