"""The provider, as the environment describes it. The settings import this, so it imports no models."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

ANYONE = "anyone"
# The first is the standard's default, and so what a client is registered for unless someone chose otherwise.
_AUTH_METHODS = ("client_secret_basic", "client_secret_post")
_GOOGLE = "https://accounts.google.com"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_DOMAIN_OR_ADDRESS = re.compile(r"([^@*]+@)?[\w-]+(\.[\w-]+)+")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    secret: str = field(repr=False)
    auth_method: str
    label: str
    newcomers: frozenset[str]

    @property
    def id(self) -> str:
        """Identities are stored under this. A subject is unique only at its issuer, so another must not inherit it."""
        return f"oidc-{hashlib.sha256(self.issuer.encode()).hexdigest()[:16]}"

    def allauth_settings(self) -> dict[str, Any]:
        app = {"provider_id": self.id, "name": self.label, "client_id": self.client_id, "secret": self.secret}
        options = {"server_url": self.issuer, "oauth_pkce_enabled": True, "token_auth_method": self.auth_method}
        return {"openid_connect": {"APPS": [{**app, "settings": options}]}}

    def admits(self, claims: Mapping[str, Any]) -> bool:
        """Whether an identity that has no account may get one."""
        if ANYONE in self.newcomers:
            return True
        address = verified_email(claims).lower()
        if address in self.newcomers:
            return True
        # A personal Google account can be opened with a work address, and outlives the job. It has no `hd`.
        if self.issuer == _GOOGLE and not claims.get("hd"):
            return False
        return address.rpartition("@")[2] in self.newcomers


def verified_email(claims: Mapping[str, Any]) -> str:
    address = claims.get("email")
    # Some providers send the flag as a string.
    is_verified = claims.get("email_verified") in (True, "true")
    return address if is_verified and isinstance(address, str) and "@" in address else ""


def configured_provider(environment: Mapping[str, str]) -> Provider | None:
    def read(name: str) -> str:
        return environment.get(f"PLAYGROUND_OIDC_{name}", "").strip()

    required = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
    missing = [f"PLAYGROUND_OIDC_{name}" for name in required if not read(name)]
    if len(missing) == len(required):
        return None
    if missing:
        raise ImproperlyConfigured(f"Signing in with OpenID Connect also needs {' and '.join(missing)}.")
    issuer = _issuer(read("ISSUER"))
    label = read("LABEL") or urlsplit(issuer).netloc
    method = read("AUTH_METHOD") or _AUTH_METHODS[0]
    if method not in _AUTH_METHODS:
        raise ImproperlyConfigured(f"PLAYGROUND_OIDC_AUTH_METHOD must be {' or '.join(_AUTH_METHODS)}.")
    return Provider(issuer, read("CLIENT_ID"), read("CLIENT_SECRET"), method, label, _newcomers(read("NEW_ACCOUNTS")))


def _issuer(text: str) -> str:
    issuer = text.removesuffix("/.well-known/openid-configuration").rstrip("/")
    url = urlsplit(issuer)
    # TLS is what proves that an ID token comes from the provider.
    if not (url.scheme == "https" and url.hostname) and not (url.scheme == "http" and url.hostname in _LOOPBACK):
        raise ImproperlyConfigured("PLAYGROUND_OIDC_ISSUER must start with https://, or http:// on loopback.")
    return issuer


def _newcomers(text: str) -> frozenset[str]:
    entries = frozenset(entry.removeprefix("@") for entry in text.lower().replace(",", " ").split())
    if entries != {ANYONE} and not all(map(_DOMAIN_OR_ADDRESS.fullmatch, entries)):
        raise ImproperlyConfigured(
            "PLAYGROUND_OIDC_NEW_ACCOUNTS takes email domains and addresses, such as example.com,ada@example.org, "
            f"or the one word {ANYONE}."
        )
    return entries
