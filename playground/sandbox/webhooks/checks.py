"""What is refused in a webhook, and in a request's `webhook_config`."""

import json
from contextlib import suppress

from yarl import URL

from playground.gemini.webhooks_api import EVENTS, REVOCATIONS
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.webhooks.webhook import STATES

CREATE = {"name": str, "uri": str, "subscribed_events": [EVENTS]}
UPDATE = CREATE | {"state": STATES}
ROTATE = {"revocation_behavior": REVOCATIONS}
MAX_CHARACTERS = 2048
MAX_URIS = 10
MAX_METADATA_BYTES = 64 * 1024


def check_webhook(values: Json) -> None:
    """`values` holds the fields that are being set. An empty value clears one."""
    for name, value in values.items():
        if not value and name != "name":
            raise Refusal(f"Missing required parameter '{name}'.")
    if len(values.get("name") or "") > MAX_CHARACTERS:
        raise Refusal(f"'name' must not exceed {MAX_CHARACTERS} characters.")
    if "uri" in values:
        _check_uri(values["uri"], "uri")


def check_config(config: Json) -> None:
    if len(config.get("uris", [])) > MAX_URIS:
        raise Refusal(f"The number of 'webhook_config.uris' must not exceed {MAX_URIS}.")
    for uri in config.get("uris", []):
        _check_uri(uri, "webhook_config.uris")
    if len(json.dumps(config.get("user_metadata"))) > MAX_METADATA_BYTES:
        raise Refusal(f"'webhook_config.user_metadata' must not exceed {MAX_METADATA_BYTES} bytes.")


def _check_uri(uri: str, name: str) -> None:
    if len(uri) <= MAX_CHARACTERS and uri.isprintable() and " " not in uri:
        with suppress(ValueError):
            url = URL(uri)
            if url.scheme in ("http", "https") and url.host and not (url.user or url.password):
                return
    raise Refusal(f"'{name}' must be an HTTP or HTTPS URL without credentials, of at most {MAX_CHARACTERS} characters.")
