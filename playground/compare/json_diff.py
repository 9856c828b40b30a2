"""JSON values by path, so that the order of keys and the layout make no difference."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from playground.gemini.json_types import parse_json
from playground.rendering import displayable

Fields = dict[str, str]


@dataclass(frozen=True)
class Change:
    path: str
    before: str | None
    after: str | None


def fields_of(text: str) -> Fields | None:
    """Each plain value, as JSON, by its path. None unless the text is an object or an array."""
    try:
        value = parse_json(text)
    except ValueError:
        return None
    return dict(_leaves("$", value)) if isinstance(value, dict | list) else None


def json_diff(before: Fields, after: Fields) -> list[Change]:
    changes = (Change(path, before.get(path), after.get(path)) for path in before | after)
    return [change for change in changes if change.before != change.after]


def _leaves(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if value and isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(f"{path}.{key}" if key.isidentifier() else f"{path}[{_written(key)}]", item)
    elif value and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(f"{path}[{index}]", item)
    else:
        yield path, _written(int(value) if isinstance(value, float) and value.is_integer() else value)


def _written(value: Any) -> str:
    return displayable(json.dumps(value, ensure_ascii=False))
