"""What an HTTP request asks of the API, read from its head."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, quote

from django.utils.translation import gettext as _

from playground.core import limits
from playground.gateway.serving.errors import ApiError

PREFIXES = ("/v1beta/", "/v1/")
_ROUTE = re.compile(r"/(v1beta|v1)/models/(.+):(generateContent|streamGenerateContent)")


@dataclass(frozen=True)
class Call:
    version: str
    model: str
    method: str
    is_sse: bool
    secret: str = field(repr=False)
    declared_bytes: int | None

    @property
    def is_streamed(self) -> bool:
        return self.method == "streamGenerateContent"

    @property
    def path(self) -> str:
        """After the version."""
        return f"models/{quote(self.model, safe='')}:{self.method}{'?alt=sse' if self.is_sse else ''}"


def read_call(scope: Mapping[str, Any]) -> Call:
    """Raises ApiError."""
    route = _ROUTE.fullmatch(scope["path"])
    if not route or scope["method"] != "POST":
        message = _("This server answers only POST to models/{model}:generateContent and :streamGenerateContent.")
        raise ApiError(404, message, "NO_SUCH_METHOD")
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    scheme, _space, bearer = headers.get("authorization", "").partition(" ")
    secret = headers.get("x-goog-api-key") or (bearer.strip() if scheme.lower() == "bearer" else "")
    if not secret:
        message = _("Send a token from the playground's API page in the header x-goog-api-key, or as a Bearer token.")
        raise ApiError(401, message, "TOKEN_MISSING")
    version, model, method = route.groups()
    if len(model) > limits.MODEL_ID_CHARACTERS or not model.isprintable():
        message = _("A model id is at most %(limit)d printable characters.") % {"limit": limits.MODEL_ID_CHARACTERS}
        raise ApiError(400, message, "MODEL_INVALID")
    is_sse = "sse" in parse_qs(scope["query_string"].decode("latin-1")).get("alt", ())
    length = headers.get("content-length", "")
    return Call(version, model, method, is_sse, secret, int(length) if length.isdecimal() else None)
