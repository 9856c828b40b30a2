"""The API key check, with the answers that Google gives."""

import hmac

from aiohttp import web

from playground.sandbox.errors import Refusal, detail


def check_key(request: web.Request, key: str) -> None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    bearer = token if scheme.lower() == "bearer" else None
    offered = [value for value in (request.headers.get("x-goog-api-key"), request.query.get("key"), bearer) if value]
    if not offered:
        raise Refusal(
            "Method doesn't allow unregistered callers (callers without established identity). "
            "Please use API Key or other form of API consumer identity to call this API.",
            403,
        )
    if len(offered) > 1:
        raise Refusal("Multiple authentication credentials received. Please pass only one.")
    if not hmac.compare_digest(offered[0].encode(errors="replace"), key.encode()):
        raise Refusal(
            "API key not valid. Please pass a valid API key.",
            details=[detail("ErrorInfo", reason="API_KEY_INVALID", domain="googleapis.com")],
        )
