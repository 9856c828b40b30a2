"""Comparing one field of a JSON answer with a cell, by the type that the field has."""

import json
import re
from decimal import Decimal, InvalidOperation
from typing import Any

from playground.evaluations.checks.kinds import Finding, found
from playground.evaluations.checks.texts import comparable, excerpt
from playground.gemini.json_types import JsonObject, is_too_deep

_STEP = re.compile(r'\[(?P<index>-?[0-9]{1,9})\]|\[(?P<quoted>"(?:[^"\\]|\\.)*+")\]|\.(?P<key>[^.\[\]]++)')
_NUMBER = re.compile(r"[+-]?([0-9]++([.,][0-9]++)?|\.[0-9]++)([eE][+-]?[0-9]{1,4})?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3})++(\.[0-9]++)?")
_FENCE = re.compile(r"^ *+```.*+$", re.MULTILINE)


def steps_of(path: str) -> list[str | int]:
    """Read `items[0].price`, `$.a["b.c"]`, or `$` for the whole answer. Raises ValueError."""
    rest = re.sub(r"^\$(?=[.\[]|$)", "", path)
    rest = rest if rest.startswith((".", "[")) or not rest else f".{rest}"
    steps = list(_STEP.finditer(rest))
    if "".join(step[0] for step in steps) != rest:
        raise ValueError(path)
    return [
        step["key"] or json.loads(step["quoted"]) if step["index"] is None else int(step["index"]) for step in steps
    ]


def field_equals(check: JsonObject, cell: str, text: str) -> Finding:
    path = check["path"]
    try:
        value = _answer_value(text)
    except ValueError:
        return found(False, "not-json", got=excerpt(text))
    try:
        for step in steps_of(path):
            value = _step_into(value, step)
    except LookupError:
        return found(False, "no-field", path=path, expected=excerpt(cell), got=excerpt(_as_json(value)))
    shown = excerpt(_as_json(value))
    if _equals_cell(value, cell, check):
        return found(True, "field-equal", path=path, got=shown)
    return found(False, "field-unequal", path=path, expected=excerpt(cell), got=shown)


def _answer_value(text: str) -> Any:
    """The whole answer, or else its first code block."""
    pieces = _FENCE.split(text, maxsplit=2)
    return _parse(pieces[1] if len(pieces) == 3 else text.strip().removeprefix("```json").strip("`"))


def _parse(text: str) -> Any:
    try:
        value = json.loads(text, parse_float=Decimal)
    except (RecursionError, InvalidOperation):
        raise ValueError from None
    if is_too_deep(value):
        raise ValueError
    return value


def _step_into(value: Any, step: str | int) -> Any:
    if isinstance(value, list) and re.fullmatch("-?[0-9]{1,9}", str(step)):
        return value[int(step)]
    if isinstance(value, dict):
        return value[str(step)]
    raise LookupError


def _equals_cell(value: Any, cell: str, check: JsonObject) -> bool:
    if isinstance(value, str):
        return comparable(value, check) == comparable(cell, check)
    cell = cell.strip()
    if value is None:
        return cell.lower() in ("", "null")
    if isinstance(value, bool):
        return cell.lower() == json.dumps(value)
    if isinstance(value, int | Decimal):
        if _GROUPED.fullmatch(cell):
            return Decimal(cell.replace(",", "")) == value
        return bool(_NUMBER.fullmatch(cell)) and Decimal(cell.replace(",", ".")) == value
    try:
        return _canonical(_parse(cell), check) == _canonical(value, check)
    except ValueError:
        return False


def _canonical(value: Any, check: JsonObject) -> object:
    if isinstance(value, dict):
        return {key: _canonical(item, check) for key, item in value.items()}
    if isinstance(value, list):
        return [_canonical(item, check) for item in value]
    # To Python, true is 1.
    return comparable(value, check) if isinstance(value, str) else (isinstance(value, bool), value)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=float)
