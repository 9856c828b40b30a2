"""One spelling for a body, of the several that Google reads alike."""

import re
from collections.abc import Callable, Collection
from typing import Any

from playground.gemini.extra import is_opaque, spelling

_OWN_KEYS = {"partmetadata", "metadata", "responsejsonschema", "env"}


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def has_own_keys(name: str, value: object) -> bool:
    """Whether the keys inside are the user's names, and not fields of the API."""
    is_dynamic = spelling(name) == "agentconfig" and isinstance(value, dict) and value.get("type") == "dynamic"
    return is_opaque(name) or spelling(name) in _OWN_KEYS or is_dynamic


def respelled(value: Any, case: Callable[[str], str], lists: Collection[str]) -> Any:
    """Fields in this case, without the unset ones, and with a list around a single value of those named in `lists`."""
    if isinstance(value, list):
        return [respelled(item, case, lists) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {}
    for typed_name, item in value.items():
        name = case(typed_name)
        if item is not None and has_own_keys(name, item):
            fields[name] = item
        elif item not in (None, []):
            fields[name] = respelled([item] if name in lists and not isinstance(item, list) else item, case, lists)
    return fields
