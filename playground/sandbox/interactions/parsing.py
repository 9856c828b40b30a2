"""Reads the body of a create against the table of fields, and brings its input to one form: a list of steps."""

import json
from typing import Any

from playground.sandbox.errors import Json, Refusal
from playground.sandbox.interactions.errors import NamedRefusal
from playground.sandbox.interactions.fields import CONTENTS, CREATE, Either, Tagged


def parse_body(raw: bytes, fields: Json) -> Json:
    try:
        document = json.loads(raw)
    except ValueError as error:
        raise Refusal(f"Invalid JSON payload received. {error}") from None
    body: Json = _read(document, fields, "")
    return body


def parse_create(raw: bytes) -> Json:
    body = parse_body(raw, CREATE)
    body["input"] = _steps(body.get("input") or [])
    return body


def _steps(given: Any) -> list[Json]:
    if isinstance(given, str):
        given = {"type": "text", "text": given}
    items = given if isinstance(given, list) else [given]
    if any(item["type"] in CONTENTS for item in items):
        if any(item["type"] not in (*CONTENTS, "function_result") for item in items):
            raise Refusal("'input' must be a list of contents or a list of steps, not a mixture.")
        items = [{"type": "user_input", "content": items}]
    return [step for item in items for step in _lift_results(item)]


def _lift_results(step: Json) -> list[Json]:
    """Some clients wrap function results in a user's step."""
    if step["type"] != "user_input":
        return [step]
    results = [content for content in step["content"] if content["type"] == "function_result"]
    rest = [content for content in step["content"] if content["type"] != "function_result"]
    return results + ([step | {"content": rest}] if rest or not results else [])


def _read(value: Any, shape: Any, path: str) -> Any:
    match shape:
        case Either(shapes) if type(value) in shapes:
            return _read(value, shapes[type(value)], path)
        case Tagged(variants) if isinstance(value, dict):
            kind = _read(value.get("type"), tuple(variants), f"{path}.type")
            return _read_fields(value, {"type": str, **variants[kind]}, path)
        case dict() if isinstance(value, dict):
            return _read_fields(value, shape, path)
        case list() if isinstance(value, list):
            return [_read(item, shape[0], f"{path}[{index}]") for index, item in enumerate(value)]
        case tuple() if value in shape:
            return value
        case type() if shape is object or type(value) is shape or (shape is float and type(value) is int):
            return value
    supported = f" Supported values: {', '.join(map(repr, shape))}." if isinstance(shape, tuple) else ""
    raise Refusal(f"The value {json.dumps(value)[:200]} is not supported for '{path or 'body'}'.{supported}")


def _read_fields(given: Json, fields: Json, path: str) -> Json:
    where = f" at '{path}'" if path else ""
    shapes = {name.removesuffix("!"): shape for name, shape in fields.items()}
    for name in given:
        if name not in shapes and "*" not in shapes:
            raise NamedRefusal("parameter_unknown", f"Unknown parameter '{name[:200]}'{where}.")
    for name in shapes:
        if f"{name}!" in fields and given.get(name) is None:
            raise Refusal(f"Missing required parameter '{name}'{where}.")
    return {
        name: _read(value, shapes.get(name, object), f"{path}.{name}".lstrip("."))
        for name, value in given.items()
        if value is not None
    }
