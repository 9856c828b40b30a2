"""The headers of a call, and what may be kept of them."""

import re
from collections.abc import Iterable, Mapping

from playground.gemini.endpoint import MASK, Endpoint

_CREDENTIAL = re.compile(r"cookie|authorization|api.?key|secret|session|token$", re.IGNORECASE)


def request_headers(endpoint: Endpoint, seconds: float, extra: Mapping[str, str], has_body: bool) -> dict[str, str]:
    content_type = {"Content-Type": "application/json"} if has_body else {}
    return {**extra, **endpoint.headers(), "X-Server-Timeout": str(round(seconds)), **content_type}


def masked(headers: Mapping[str, str], endpoint: Endpoint) -> dict[str, str]:
    hidden = f"Bearer {MASK}" if endpoint.bearer else MASK
    return {name: hidden if name in endpoint.headers() else value for name, value in headers.items()}


def harmless(headers: Iterable[tuple[str, str]], endpoint: Endpoint) -> dict[str, str]:
    """Of a response: those that neither are a credential nor repeat one of ours."""
    return {
        name: value
        for name, value in headers
        if not _CREDENTIAL.search(name) and endpoint.scrub_error(line := f"{name}: {value}") == line
    }
