"""Errors in Google's shape: those a request earns, and those a directive asks for."""

from typing import Any

Json = dict[str, Any]

# HTTP status: the RPC status, and the message of a failure that was asked for.
STATUSES = {
    400: ("INVALID_ARGUMENT", "Request contains an invalid argument."),
    401: ("UNAUTHENTICATED", "Request had invalid authentication credentials."),
    402: ("RESOURCE_EXHAUSTED", "Your prepaid balance is empty."),
    403: ("PERMISSION_DENIED", "The caller does not have permission."),
    404: ("NOT_FOUND", "Requested entity was not found."),
    408: ("DEADLINE_EXCEEDED", "The request timed out."),
    429: ("RESOURCE_EXHAUSTED", "You exceeded your current quota, please check your plan and billing details."),
    499: ("CANCELLED", "The operation was cancelled."),
    500: ("INTERNAL", "An internal error has occurred."),
    502: ("UNAVAILABLE", "The service could not be reached."),
    503: ("UNAVAILABLE", "The model is overloaded. Please try again later."),
    504: ("DEADLINE_EXCEEDED", "Deadline expired before operation could complete."),
}


class Refusal(Exception):
    def __init__(self, message: str, code: int = 400, details: list[Json] | None = None, status: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.details = details
        self.status = status

    def body(self) -> Json:
        error: Json = {"code": self.code, "message": str(self), "status": self.status or STATUSES[self.code][0]}
        if self.details:
            error["details"] = self.details
        return {"error": error}


def detail(kind: str, **fields: Any) -> Json:
    return {"@type": f"type.googleapis.com/google.rpc.{kind}", **fields}


def simulated_failure(code: int, model_id: str, retry: float | None, daily: bool) -> Refusal:
    details = []
    if code == 429:
        violation = {
            "quotaMetric": "generativelanguage.googleapis.com/generate_content_requests",
            "quotaId": f"GenerateRequestsPer{'Day' if daily else 'Minute'}PerProjectPerModel",
            "quotaDimensions": {"model": model_id, "location": "global"},
            "quotaValue": "250" if daily else "10",
        }
        details.append(detail("QuotaFailure", violations=[violation]))
    if retry is not None:
        details.append(detail("RetryInfo", retryDelay=f"{retry:g}s"))
    return Refusal(f"{STATUSES[code][1]} (Simulated.)", code, details)
