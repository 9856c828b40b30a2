"""Asking an upstream how many tokens a GenerateContent request has."""

from contextlib import aclosing
from dataclasses import replace

import httpx

from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.extra import hide_headers
from playground.gemini.seam import Request
from playground.gemini.transport import exchange

COUNT_SECONDS = 20


def counting_request(request: Request) -> Request:
    """Only this form counts tools and the system instruction too. Its body still shares the request's media."""
    body = {"generateContentRequest": hide_headers(request.body) | {"model": f"models/{request.model}"}}
    return replace(request, path=f"{request.path.partition(':')[0]}:countTokens", body=body)


async def count_tokens(client: httpx.AsyncClient, endpoint: Endpoint, path: str, body: bytes) -> int:
    """Raises UpstreamError."""
    async with aclosing(exchange(client, endpoint, "POST", path, body, COUNT_SECONDS)) as responses:
        async for _text, response in responses:
            if type(total := response.get("totalTokens")) is int and total >= 0:
                return total
    raise UpstreamError(Failure(Kind.UNREADABLE))


def means_no_counting(failure: Failure) -> bool:
    """Whether the upstream lacks the method, as opposed to refusing this request."""
    return failure.kind in (Kind.ADDRESS, Kind.UNREADABLE) or failure.status in (405, 501)
