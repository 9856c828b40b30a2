"""Errors in the Interactions shape, where a word takes the place of the numeric code."""

import math
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from playground.sandbox.errors import Json, Refusal

CODES = {
    400: "invalid_request",
    401: "authentication",
    402: "payment_required",
    403: "permission_denied",
    404: "not_found",
    408: "deadline_exceeded",
    429: "rate_limit_exceeded",
    499: "cancelled",
    500: "api_error",
    502: "service_unavailable",
    503: "service_unavailable",
    504: "gateway_timeout",
}


class NamedRefusal(Refusal):
    """One whose word says more than its HTTP status does."""

    def __init__(self, word: str, message: str, code: int = 400) -> None:
        super().__init__(message, code)
        self.word = word


def error_of(refusal: Refusal) -> Json:
    word = refusal.word if isinstance(refusal, NamedRefusal) else refusal.status.lower() or CODES[refusal.code]
    if any("PerDay" in violation["quotaId"] for violation in _details(refusal, "violations", [])):
        word = "quota_exceeded"
    return {"message": str(refusal), "code": word}


def headers_of(refusal: Refusal) -> dict[str, str]:
    delay = _details(refusal, "retryDelay", "")
    return {"Retry-After": str(math.ceil(float(delay.removesuffix("s"))))} if delay else {}


def _details(refusal: Refusal, field: str, default: Any) -> Any:
    return next((entry[field] for entry in refusal.details or [] if field in entry), default)


def blocked_word(reason: str) -> str:
    """The word for one of GenerateContent's block or finish reasons."""
    return "content_blocked" if reason == "OTHER" else reason.lower()


def answering_refusals(handler: Handler) -> Handler:
    async def answer(request: web.Request) -> web.StreamResponse:
        try:
            return await handler(request)
        except Refusal as error:
            refusal = error
        except RecursionError:
            refusal = Refusal("Invalid JSON payload received. Message too deep.")
        return web.json_response({"error": error_of(refusal)}, status=refusal.code, headers=headers_of(refusal))

    return answer
