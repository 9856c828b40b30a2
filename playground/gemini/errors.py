"""Every way a call can fail, read into one value and sorted by what the user can do next."""

import html
import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import StrEnum
from typing import Any

from playground.gemini.json_types import JsonObject, as_count, as_object, as_objects, as_text, parse_json


class Kind(StrEnum):
    KEY = "key"
    PERMISSION = "permission"
    LOCATION = "location"
    BILLING = "billing"
    MODEL = "model"
    ADDRESS = "address"
    NO_INTERACTIONS = "no-interactions"
    NO_FILES_API = "no-files-api"
    NO_WEBHOOKS = "no-webhooks"
    GONE = "gone"
    NOT_CANCELLED = "not-cancelled"
    REDIRECT = "redirect"
    REQUEST = "request"
    TOO_LARGE = "too-large"
    SIGNATURE = "signature"
    BLOCKED = "blocked"
    BROKEN_OUTPUT = "broken-output"
    RATE = "rate"
    DAILY_QUOTA = "daily-quota"
    BUSY = "busy"
    CANCELLED = "cancelled"
    UNREADABLE = "unreadable"
    EMPTY = "empty"
    ENDLESS = "endless"
    # Failures on the way there, with no answer from the upstream.
    UNREACHABLE = "unreachable"
    CERTIFICATE = "certificate"
    PRIVATE_ADDRESS = "private-address"
    TIMEOUT = "timeout"
    CUT = "cut"
    # Failures of this server.
    NOT_SENT = "not-sent"
    SHUTDOWN = "shutdown"
    INTERNAL = "internal"
    # Endings of replies that were imported.
    IMPORTED = "imported"
    UNANSWERED = "unanswered"


@dataclass(frozen=True)
class Failure:
    kind: Kind
    message: str = ""
    """The upstream's own words, with the key hidden."""
    status: int | None = None
    retry_after: float | None = None
    reason: str = ""
    """Why output was blocked or broken, such as `safety`. It is always one of the known codes."""

    @property
    def is_transient(self) -> bool:
        return self.kind in (Kind.RATE, Kind.BUSY)


class UpstreamError(Exception):
    def __init__(self, failure: Failure, body: Any = None) -> None:
        super().__init__(f"{failure.kind}: {failure.message}")
        self.failure = failure
        self.body = body


_STATUS_OF_CODE = {
    code: status
    for status, codes in {
        400: "invalid_request invalid_argument failed_precondition parameter_unknown out_of_range already_exists",
        401: "authentication unauthenticated",
        402: "payment_required",
        403: "permission_denied",
        404: "not_found model_not_found",
        429: "rate_limit_exceeded too_many_requests quota_exceeded resource_exhausted",
        499: "cancelled",
        500: "api_error internal",
        501: "unimplemented",
        503: "service_unavailable unavailable aborted",
        504: "deadline_exceeded gateway_timeout",
    }.items()
    for code in codes.split()
}
_KIND_OF_CODE = {
    code: kind
    for kind, codes in {
        Kind.DAILY_QUOTA: "quota_exceeded",
        Kind.MODEL: "model_not_found",
        Kind.SIGNATURE: "missing_thought_signature",
        Kind.BLOCKED: "safety recitation language prohibited_content spii blocklist content_blocked image_safety "
        "image_prohibited_content image_recitation image_other",
        Kind.BROKEN_OUTPUT: "malformed_function_call malformed_tool_call unexpected_tool_call no_image "
        "too_many_tool_calls",
    }.items()
    for code in codes.split()
}
_KIND_OF_STATUS = {
    401: Kind.KEY,
    402: Kind.BILLING,
    403: Kind.PERMISSION,
    404: Kind.ADDRESS,
    405: Kind.ADDRESS,
    408: Kind.BUSY,
    413: Kind.TOO_LARGE,
    429: Kind.RATE,
    499: Kind.CANCELLED,
    501: Kind.ADDRESS,
}
_TELLING_CHARACTERS = 1000
# Google answers these with a plain 400 or 404, so only the words tell them apart.
_KIND_OF_WORDS = (
    (re.compile(r"api[ _]key (not valid|expired|invalid)|invalid api[ _]key", re.I), Kind.KEY),
    # LiteLLM without a database says this of any key but its master key.
    (re.compile(r"^no connected db", re.I), Kind.KEY),
    (re.compile(r"thought[ _]?signature", re.I), Kind.SIGNATURE),
    (re.compile(r"location is not supported", re.I), Kind.LOCATION),
    (re.compile(r"exceeds the (maximum number of tokens|limit)|payload size", re.I), Kind.TOO_LARGE),
    (re.compile(r"models/\S+ is (not found|no longer)|invalid model|model .{0,80}not (found|exist)", re.I), Kind.MODEL),
)


def is_error(value: object) -> bool:
    """Whether a JSON value that came with HTTP 200 is an error all the same."""
    fields = as_object(value)
    # An interaction that failed is still an answer, and may hold output.
    is_interaction = fields.get("status") == "failed" and "id" in fields and fields.get("event_type") != "error"
    return bool(fields.get("error")) and not is_interaction


def read_failure(body: Any, status: int | None = None, headers: Mapping[str, str] | None = None) -> Failure:
    """Read an error body, parsed if it was JSON. `status` is None for an error inside a stream."""
    error = _innermost_error(body)
    code = (as_text(error.get("code")) or as_text(error.get("status"))).lower()
    stated = _stated_status(error)
    # A relay may answer 500 whatever it was told, and repeating a refused request would not help.
    if status is None or (status >= 500 and stated and stated < 500):
        status = stated
    message = as_text(error.get("message")).strip()
    details = as_objects(error.get("details"))
    kind = _kind(status, code, message, details)
    reason = code if kind in (Kind.BLOCKED, Kind.BROKEN_OUTPUT) else ""
    return Failure(kind, message, status, _stated_delay(details, headers or {}), reason)


def _stated_status(error: JsonObject) -> int | None:
    for value in (error.get("code"), error.get("status")):
        code = as_text(value).lower() or str(as_count(value))
        if status := int(code) if re.fullmatch("[45][0-9]{2}", code) else _STATUS_OF_CODE.get(code):
            return status
    return None


def _innermost_error(body: Any) -> JsonObject:
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, str):
        return {"message": _page_text(body)}
    error = as_object(body).get("error") or as_object(body).get("detail") or body
    if isinstance(error, str):
        error = {"message": error}
    if not isinstance(error, dict) or not ({"message", "code", "status"} & error.keys()):
        return _innermost_error(error) if is_error(error) else {"message": json.dumps(error, ensure_ascii=False)}
    # Relays wrap the error that they received, encoded as a string.
    with suppress(ValueError):
        relayed = parse_json(as_text(error.get("message")))
        if is_error(relayed[0] if isinstance(relayed, list) and relayed else relayed):
            return error | _innermost_error(relayed)
    return error


def _page_text(text: str) -> str:
    title = re.search(r"<title[^>]{0,200}>([^<]*)", text, re.I)
    return html.unescape(title[1]) if title else text


def _kind(status: int | None, code: str, message: str, details: list[JsonObject]) -> Kind:
    if code in _KIND_OF_CODE:
        return _KIND_OF_CODE[code]
    if status in (None, 400, 403, 404):
        for words, kind in _KIND_OF_WORDS:
            if words.search(message[:_TELLING_CHARACTERS]):
                return kind
    if status is None or (status >= 500 and status != 501):
        return Kind.BUSY
    if status < 300:
        return Kind.UNREADABLE
    if status < 400:
        return Kind.REDIRECT
    violations = [violation for detail in details for violation in as_objects(detail.get("violations"))]
    if any("PerDay" in as_text(violation.get("quotaId")) for violation in violations):
        return Kind.DAILY_QUOTA
    return _KIND_OF_STATUS.get(status, Kind.REQUEST)


def _stated_delay(details: list[JsonObject], headers: Mapping[str, str]) -> float | None:
    stated = [(as_text(detail.get("retryDelay")).removesuffix("s"), 1.0) for detail in details]
    stated += [(headers.get("retry-after-ms", ""), 0.001), (headers.get("retry-after", ""), 1.0)]
    for number, seconds_per_unit in stated:
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", number):
            return float(number) * seconds_per_unit
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    return None
