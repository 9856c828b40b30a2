"""Requests that carry JSON, in which text arrives exactly as it was typed."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse, JsonResponse

from playground.gemini.json_types import JsonObject

P = ParamSpec("P")
T = TypeVar("T")
_LARGEST_ID = 2**63 - 1


def refusing(view: Callable[P, JsonObject]) -> Callable[P, HttpResponse]:
    """Answers with the view's JSON, or with the message of the ValidationError that it raises."""

    @wraps(view)
    def answer(*args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        try:
            return JsonResponse(view(*args, **kwargs))
        except ValidationError as error:
            return JsonResponse({"problem": error.messages[0]}, status=422)

    return answer


def command_in(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadRequest from error


def field(holder: object, name: str, kind: type[T]) -> T:
    value = holder.get(name) if isinstance(holder, dict) else None
    if not isinstance(value, kind) or (isinstance(value, int) and not 0 <= value <= _LARGEST_ID):
        raise BadRequest
    return value
