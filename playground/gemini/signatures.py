"""Signing and checking webhook deliveries, by Standard Webhooks: `v1` with a shared secret, `v1a` with Ed25519.

`headers` has lower-case names and may hold anything: what cannot be read does not match.
"""

import base64
import hmac
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from secrets import token_bytes
from typing import Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook

from playground.gemini.json_types import JsonObject

ID, TIMESTAMP, SIGNATURE = "webhook-id", "webhook-timestamp", "webhook-signature"
SECRET_PREFIX = "whsec_"
SECRET_BYTES = 32
TOLERANCE_SECONDS = 5 * 60
# Each entry costs a pass over the body, so a sender cannot be allowed any number of them.
MOST_ENTRIES = 20
_MESSAGE_ID = re.compile(r"[!-~]{1,200}")
_SECONDS = re.compile(r"[0-9]{1,11}")
_ENTRY = re.compile(r"([a-z0-9]{1,10}),([!-~]+)")

Fault = Literal["missing", "malformed", "stale", "future"]


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(token_bytes(SECRET_BYTES)).decode()


def truncated(secret: str) -> str:
    """Enough to tell two secrets apart, and safe to show."""
    return f"{SECRET_PREFIX}...{secret.rstrip('=')[-4:]}"


def envelope(event_type: str, data: JsonObject, at: datetime, user_metadata: JsonObject | None = None) -> bytes:
    timestamp = at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    fields = {"type": event_type, "version": "v1", "timestamp": timestamp, "data": data}
    if user_metadata:
        fields["user_metadata"] = user_metadata
    return json.dumps(fields, separators=(",", ":")).encode()


def signed_headers(secrets: Sequence[str], message_id: str, body: bytes, timestamp: int) -> dict[str, str]:
    """One `v1` entry for each secret, so that a receiver may hold any of them."""
    return _headers(message_id, timestamp, [_secret_entry(secret, message_id, timestamp, body) for secret in secrets])


def key_signed_headers(key: Ed25519PrivateKey, message_id: str, body: bytes, timestamp: int) -> dict[str, str]:
    signature = key.sign(_signed_bytes(message_id, timestamp, body))
    return _headers(message_id, timestamp, [f"v1a,{base64.b64encode(signature).decode()}"])


def header_fault(headers: Mapping[str, str], now: float) -> Fault | None:
    """Why a delivery is refused whoever signed it. `now` is in Unix seconds."""
    if not all(headers.get(name) for name in (ID, TIMESTAMP, SIGNATURE)):
        return "missing"
    if not _is_well_formed(headers):
        return "malformed"
    age = now - int(headers[TIMESTAMP])
    if abs(age) <= TOLERANCE_SECONDS:
        return None
    return "stale" if age > 0 else "future"


def schemes(headers: Mapping[str, str]) -> set[str]:
    return {scheme for scheme, _ in _entries(headers)}


def matches_secret(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Whether any `v1` entry was made with this secret. The time is for `header_fault` to judge."""
    if not _is_well_formed(headers):
        return False
    try:
        expected = _secret_entry(secret, headers[ID], int(headers[TIMESTAMP]), body)
    except (ValueError, EmptyWebhookSecretError):
        return False
    return any(hmac.compare_digest(expected, ",".join(entry)) for entry in _entries(headers))


def matches_key(public_key: bytes, headers: Mapping[str, str], body: bytes) -> bool:
    """Whether any `v1a` entry was made with this key's private half. The library has only `v2a`, which differs."""
    if not _is_well_formed(headers):
        return False
    signed = _signed_bytes(headers[ID], int(headers[TIMESTAMP]), body)
    for scheme, signature in _entries(headers):
        if scheme == "v1a":
            with suppress(ValueError, InvalidSignature):
                Ed25519PublicKey.from_public_bytes(public_key).verify(base64.b64decode(signature), signed)
                return True
    return False


def _headers(message_id: str, timestamp: int, entries: list[str]) -> dict[str, str]:
    return {ID: message_id, TIMESTAMP: str(timestamp), SIGNATURE: " ".join(entries)}


def _secret_entry(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    return Webhook(secret).sign(message_id, datetime.fromtimestamp(timestamp, UTC), body)


def _signed_bytes(message_id: str, timestamp: int, body: bytes) -> bytes:
    return f"{message_id}.{timestamp}.".encode() + body


def _entries(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    found = map(_ENTRY.fullmatch, headers.get(SIGNATURE, "").split())
    return [(entry[1], entry[2]) for entry in found if entry]


def _is_well_formed(headers: Mapping[str, str]) -> bool:
    named = _MESSAGE_ID.fullmatch(headers.get(ID, "")) and _SECONDS.fullmatch(headers.get(TIMESTAMP, ""))
    return bool(named) and 0 < len(_entries(headers)) <= MOST_ENTRIES
