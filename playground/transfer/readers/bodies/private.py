"""What an imported request must not bring along: credentials, webhooks, and the ids of someone's stored work."""

import re
from typing import Any

from django.utils.translation import gettext as _

from playground.gemini.extra import is_opaque, secret_fields, spelling
from playground.gemini.json_types import JsonObject
from playground.transfer.document import Document

_STORED_WORK = {"previousinteractionid", "continuationtoken", "environmentid"}
# An agent's network rules add their `transform` to its requests as headers.
_MORE_SECRETS = {"transform", "key", "xgoogapikey", "authorization"}
_IN_ADDRESS = re.compile(r"(?<=://)[^/?#]*@|(?<=[?&])[\w-]{0,40}(?:key|token|secret)=[^&#]*+&?", re.IGNORECASE)


def without_private(body: JsonObject, document: Document) -> JsonObject:
    """`body` is without its history."""
    kept = {}
    for name, value in body.items():
        is_used_environment = name == "environment" and isinstance(value, str) and value != "remote"
        if spelling(name) in _STORED_WORK or is_used_environment:
            note = _("%(name)s was dropped: it names work stored at the service, which this conversation lacks.")
            document.note(note % {"name": name})
        elif spelling(name) == "webhookconfig":
            document.note(_("webhook_config was dropped, so that your runs notify nobody else."))
        else:
            kept[name] = value
    cleaned: JsonObject = _without_secrets(kept)
    if cleaned != kept:
        document.note(_("Headers and keys inside the body were dropped. Type an MCP server's under Built-in tools."))
    return cleaned


def _without_secrets(value: Any, name: str = "") -> Any:
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    if isinstance(value, dict) and not is_opaque(name):
        return {key: _without_secrets(item, key) for key, item in value.items() if not _is_secret(key)}
    if name == "url" and isinstance(value, str) and _IN_ADDRESS.search(value):
        return _IN_ADDRESS.sub("", value).rstrip("?&")
    return value


def _is_secret(name: str) -> bool:
    return bool(secret_fields({name: True})) or spelling(name.replace("-", "")) in _MORE_SECRETS
