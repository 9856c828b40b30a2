"""Reads a body as Google's JSON-to-protobuf layer does, into camelCase keys, upper-case enums and real bytes."""

import json
import math
import re
from functools import cache
from typing import Any

from playground.sandbox.errors import Json, Refusal, detail
from playground.sandbox.generate.messages import MESSAGES
from playground.sandbox.seals import decode_bytes

PLAIN_TYPES = {"string": str, "bool": bool, "object": dict, "any": object}
DURATION = re.compile(r"-?[0-9]{1,12}(?:\.[0-9]{1,9})?s")


def parse_body(body: bytes, message: str) -> Json:
    try:
        document = json.loads(body, parse_constant=_refuse_constant)
    except ValueError as error:
        raise Refusal(f"Invalid JSON payload received. {error}") from None
    if not isinstance(document, dict):
        raise Refusal("Invalid JSON payload received. Root element must be a message.")
    return _message(document, message, "")


def _refuse_constant(name: str) -> None:
    raise ValueError(f"Unexpected token {name}.")


@cache
def _spellings(message: str) -> dict[str, tuple[str, str]]:
    """Both spellings of each field, to its camel-case and its snake-case name."""
    pairs = [(name, re.sub("([A-Z])", r"_\1", name).lower()) for name in MESSAGES[message]]
    return {spelling: pair for pair in pairs for spelling in pair}


def _message(fields: Json, message: str, path: str) -> Json:
    parsed = {}
    for key, value in fields.items():
        if key not in _spellings(message):
            where = f" at '{path}'" if path else ""
            problem = f'Invalid JSON payload received. Unknown name "{key[:200]}"{where}: Cannot find field.'
            raise _violation(path, problem)
        name, snake_name = _spellings(message)[key]
        if value is not None:
            parsed[name] = _value(value, MESSAGES[message][name], f"{path}.{snake_name}".lstrip("."))
    return parsed


def _value(value: Any, kind: Any, path: str) -> Any:
    if isinstance(kind, list):
        # A lone value counts as a list of one.
        items = value if isinstance(value, list) else [value]
        return [_value(item, kind[0], f"{path}[{index}]") for index, item in enumerate(items)]
    if isinstance(kind, dict):
        entries = enumerate(_value(value, "object", path).items())
        return {key: _value(item, kind["values"], f"{path}[{index}].value") for index, (key, item) in entries}
    if kind in MESSAGES:
        return _message(_value(value, "object", path), kind, path)
    try:
        return _scalar(value, kind)
    except (ValueError, OverflowError):
        expected = "TYPE_ENUM" if isinstance(kind, tuple) else f"TYPE_{kind.upper()}"
        raise _violation(path, f"Invalid value at '{path}' ({expected}), {json.dumps(value)[:200]}") from None


def _scalar(value: Any, kind: Any) -> Any:
    if kind in PLAIN_TYPES and isinstance(value, PLAIN_TYPES[kind]):
        return value
    if isinstance(kind, tuple) and isinstance(value, str) and value.upper() in kind:
        return value.upper()
    if kind == "bytes" and isinstance(value, str):
        return decode_bytes(value)
    if kind == "duration" and isinstance(value, str) and DURATION.fullmatch(value):
        return float(value[:-1])
    if kind in ("float", "int32") and type(value) in (int, float, str) and math.isfinite(number := float(value)):
        if kind == "float":
            return number
        if number.is_integer() and -(2**31) <= number < 2**31:
            return int(number)
    raise ValueError


def _violation(path: str, problem: str) -> Refusal:
    return Refusal(problem, details=[detail("BadRequest", fieldViolations=[{"field": path, "description": problem}])])
