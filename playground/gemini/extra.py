"""Extra JSON: fields that the form does not know, merged into a request body."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from playground.gemini.json_types import JsonObject, as_object

HIDDEN_HEADER = "[hidden]"

# These hold the user's own names, which are neither merged nor read as fields of the API.
_OPAQUE = {"responsejsonschema", "responseschema", "schema", "parameters", "parametersjsonschema", "labels"}
_OPAQUE |= {"args", "arguments", "response", "result", "usermetadata"}
_PROJECT_FIELDS = {"cachedcontent", "filesearchstorenames", "previousinteractionid", "datastores", "ragcorpus"}
_PROJECT_FIELDS |= {"datastore", "engine", "ragcorpora", "environmentid"}
# A replayed answer says what it cited, which fetches nothing.
_CITATIONS = "annotations"
_SECRET_FIELDS = {"headers", "apikey", "apikeystring", "accesstoken", "authconfig"}


def spelling(name: str) -> str:
    """Google reads a field's camel-case and snake-case names alike."""
    return name.replace("_", "").lower()


def is_opaque(name: str) -> bool:
    return spelling(name) in _OPAQUE


def field_of(holder: JsonObject, name: str) -> Any:
    return next((value for key, value in holder.items() if spelling(key) == spelling(name)), None)


def merge(body: JsonObject, extra: JsonObject) -> JsonObject:
    """Objects merge, anything else replaces, and null removes."""
    merged = dict(body)
    names = {spelling(name): name for name in body}
    for typed_name, value in extra.items():
        name = names.setdefault(spelling(typed_name), typed_name)
        if value is None:
            merged.pop(name, None)
        elif isinstance(value, dict) and spelling(name) not in _OPAQUE:
            merged[name] = merge(as_object(merged.get(name)), value)
        else:
            merged[name] = value
    return merged


def secret_fields(extra: JsonObject) -> list[str]:
    """The names of fields that carry credentials."""
    return [name for name, value in _fields(extra) if value and spelling(name) in _SECRET_FIELDS]


def hide_headers(payload: JsonObject) -> JsonObject:
    """A request, response or event with the values of its tools' headers masked. The same object if it has none."""
    hidden = payload
    if (tools := payload.get("tools")) and (masked := _with_masked_headers(tools)) != tools:
        hidden = hidden | {"tools": masked}
    if (inner := as_object(payload.get("interaction"))) and (masked := hide_headers(inner)) is not inner:
        hidden = hidden | {"interaction": masked}
    return hidden


def _with_masked_headers(value: Any, field: str = "") -> Any:
    if field == "headers" and value:
        return dict.fromkeys(value, HIDDEN_HEADER) if isinstance(value, dict) else HIDDEN_HEADER
    if isinstance(value, list):
        return [_with_masked_headers(item) for item in value]
    if isinstance(value, dict) and field not in _OPAQUE:
        return {name: _with_masked_headers(item, spelling(name)) for name, item in value.items()}
    return value


def project_resources(body: JsonObject, base_url: str) -> list[str]:
    """What a request names that belongs to the key's project, and so perhaps to someone else who uses that key."""
    named = []
    for name, value in _fields(body):
        is_link = spelling(name) in ("fileuri", "uri")
        if spelling(name) in _PROJECT_FIELDS or (is_link and not _is_public(value, base_url)):
            named += value if isinstance(value, list) else [value]
    # Any other environment than a fresh one may be that of someone else's agent, with their files in it.
    if (environment := field_of(body, "environment")) != "remote":
        named.append(environment)
    return [name if isinstance(name, str) else json.dumps(name) for name in named if name]


def _is_public(uri: object, base_url: str) -> bool:
    try:
        address = urlsplit(str(uri))
    except ValueError:
        return False
    host = (address.hostname or "").rstrip(".")
    # Behind a gateway, the Files API can be at any host.
    if not host or re.search(r"/v1(alpha|beta)?/files/", address.path):
        return False
    is_api = host == urlsplit(base_url).hostname or host.endswith(".googleapis.com")
    return address.scheme in ("http", "https") and (not is_api or host == "storage.googleapis.com")


def _fields(value: object) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _fields(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield name, item
            if spelling(name) not in _OPAQUE and name != _CITATIONS:
                yield from _fields(item)
