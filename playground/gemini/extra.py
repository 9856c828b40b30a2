"""Extra JSON: fields that the form does not know, merged into a request body."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from playground.gemini.json_types import JsonObject, as_object

# These hold the user's own names, which are neither merged nor read as fields of the API.
_OPAQUE = {"responsejsonschema", "responseschema", "schema", "parameters", "parametersjsonschema", "labels"}
_OPAQUE |= {"args", "arguments", "response", "result"}
_PROJECT_FIELDS = {"cachedcontent", "filesearchstorenames", "previousinteractionid", "datastores", "ragcorpus"}
_PROJECT_FIELDS |= {"datastore", "engine", "ragcorpora"}
_SECRET_FIELDS = {"headers", "apikey", "apikeystring", "accesstoken", "authconfig"}


def spelling(name: str) -> str:
    """Google reads a field's camel-case and snake-case names alike."""
    return name.replace("_", "").lower()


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


def project_resources(body: JsonObject, base_url: str) -> list[str]:
    """What a request names that belongs to the key's project, and so perhaps to someone else who uses that key."""
    return [
        str(value)
        for name, value in _fields(body)
        if value
        and (spelling(name) in _PROJECT_FIELDS or (spelling(name) == "fileuri" and not _is_public(value, base_url)))
    ]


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
            if spelling(name) not in _OPAQUE:
                yield from _fields(item)
