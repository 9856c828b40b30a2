"""Reading the steps of an interaction and the text and media inside them."""

import json
from collections.abc import Iterator
from contextlib import suppress

from playground.gemini.json_types import JsonObject, as_count, as_object, as_objects, as_text, parse_json
from playground.gemini.media import referenced_id

MEDIA_TYPES = ("image", "audio", "video", "document")
INPUT_STEPS = ("user_input", "system_input")
# Our own wrapping for a delta that has no known place in its step. It is shown and stored, and never sent back.
UNKNOWN_DELTA = "unknown_delta"


def listed(value: object) -> list[JsonObject]:
    """Google's reference prints lists as single objects, and gateways built from it send them so."""
    return [value] if isinstance(value, dict) else as_objects(value)


def type_of(item: JsonObject) -> str:
    return as_text(item.get("type")) or ("text" if "text" in item else "")


def items_field(step: JsonObject) -> str:
    return "summary" if step.get("type") == "thought" else "content"


def items_of(step: JsonObject) -> list[JsonObject]:
    value = step.get(items_field(step))
    return [{"type": "text", "text": value}] if isinstance(value, str) else listed(value)


def is_present(media: JsonObject) -> bool:
    """Whether there is a file to show. Bytes that are still inline have not been stored yet."""
    return bool(referenced_id(media) or as_text(media.get("uri")))


def mime_type_of(media: JsonObject) -> str:
    mime_type = as_text(media.get("mime_type"))
    if media.get("type") != "audio":
        return mime_type
    stated = {"rate": media.get("sample_rate") or media.get("rate"), "channels": media.get("channels")}
    missing = (f";{name}={value}" for name, value in stated.items() if as_count(value) and f"{name}=" not in mime_type)
    return mime_type + "".join(missing) if mime_type else "audio/"


def arguments_of(step: JsonObject) -> tuple[JsonObject, str]:
    """A call's arguments, and what the model wrote instead if that is no JSON object."""
    value = step.get("arguments")
    if isinstance(value, dict) or value in (None, ""):
        return as_object(value), ""
    written = value if isinstance(value, str) else json.dumps(value)
    with suppress(ValueError):
        if isinstance(parsed := parse_json(written), dict):
            return parsed, ""
    return {}, written


def result_text(step: JsonObject) -> str:
    result = step.get("result")
    return as_text(result) or "".join(as_text(item.get("text")) for item in listed(result))


def result_media(step: JsonObject) -> list[JsonObject]:
    # A lone object is a function's own data, whatever it looks like.
    return [item for item in as_objects(step.get("result")) if item.get("type") in MEDIA_TYPES]


def media_in(payload: JsonObject) -> Iterator[tuple[JsonObject, str]]:
    for holder in _nested(payload):
        is_file = holder.get("type") in MEDIA_TYPES or (type_of(holder) == "text" and referenced_id(holder))
        if is_file and "data" in holder:
            yield holder, mime_type_of(holder)


def _nested(holder: JsonObject) -> Iterator[JsonObject]:
    yield holder
    for name in ("interaction", "input", "steps", "step", "delta", "content", "summary"):
        for inner in listed(holder.get(name)):
            yield from _nested(inner)
    yield from result_media(holder)
