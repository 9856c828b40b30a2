"""This server's own errors, in the shape of Google's."""

import json

from django.utils.translation import gettext as _

from playground.connections.advice import ADVICE
from playground.gemini.errors import Failure, Kind
from playground.gemini.reply import Status

_NAMES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    408: "DEADLINE_EXCEEDED",
    413: "INVALID_ARGUMENT",
    429: "RESOURCE_EXHAUSTED",
    499: "CANCELLED",
    500: "INTERNAL",
    502: "UNAVAILABLE",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}
# With any other kind, the upstream has said itself what is wrong.
_CODE_OF_KIND = {
    **dict.fromkeys((Kind.UNREACHABLE, Kind.CERTIFICATE, Kind.PRIVATE_ADDRESS, Kind.REDIRECT), 502),
    **dict.fromkeys((Kind.CUT, Kind.UNREADABLE, Kind.ENDLESS), 502),
    Kind.TIMEOUT: 504,
    Kind.SHUTDOWN: 503,
    Kind.INTERNAL: 500,
}


class ApiError(Exception):
    def __init__(self, code: int, message: str, reason: str) -> None:
        super().__init__(message)
        self.code, self.message, self.reason = code, message, reason

    @property
    def body(self) -> bytes:
        """The domain tells our errors from the upstream's."""
        info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": self.reason, "domain": "playground"}
        error = {"code": self.code, "message": self.message, "status": _NAMES[self.code], "details": [info]}
        return json.dumps({"error": error}).encode()


def error_for(status: Status, failure: Failure | None) -> ApiError | None:
    """What the caller must be told of a run's ending, if the upstream's own answer does not say it."""
    if status == Status.STOPPED:
        message = _("The call was stopped at the playground: it was deleted, or its token was revoked.")
        return ApiError(499, message, "STOPPED")
    if failure and failure.kind in _CODE_OF_KIND:
        return ApiError(_CODE_OF_KIND[failure.kind], f"{ADVICE[failure.kind].headline}.", Kind(failure.kind).name)
    return None
