"""One HTTP call to an upstream. Whatever goes wrong comes out as an UpstreamError with the key hidden."""

import json
import ssl
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager, suppress
from dataclasses import replace
from typing import Any

import httpx

from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, Kind, UpstreamError, is_error, read_failure
from playground.gemini.extra import hide_headers
from playground.gemini.headers import request_headers
from playground.gemini.json_array import ArrayReader
from playground.gemini.json_types import NESTING_LEVELS, JsonObject, TooDeepError, parse_json
from playground.gemini.sse import EventReader

# Google closes a stream after 20 minutes, and sooner unless it is told how long we wait.
GENERATION_SECONDS = 20 * 60
CONNECT_SECONDS = 15
ERROR_BYTES = 1024 * 1024
MESSAGE_CHARACTERS = 4000

Tap = Callable[[bytes], Awaitable[None]]
"""Gets each piece of an answer's body as it came, key and all, before it is read."""


class PrivateAddressError(httpx.TransportError):
    """Raised by a client that may only dial public addresses."""


async def fetch_object(client: httpx.AsyncClient, endpoint: Endpoint, path: str, seconds: float = 20) -> JsonObject:
    """GET one JSON object. `path` follows the API version and includes any query."""
    async with aclosing(exchange(client, endpoint, "GET", path, None, seconds)) as responses:
        async for _text, response in responses:
            return response
    raise UpstreamError(Failure(Kind.UNREADABLE))


async def exchange(
    client: httpx.AsyncClient,
    endpoint: Endpoint,
    method: str,
    path: str,
    body: bytes | None,
    seconds: float = GENERATION_SECONDS,
    extra_headers: Mapping[str, str] | None = None,
    on_answer: Callable[[httpx.Response], None] | None = None,
    tap: Tap | None = None,
) -> AsyncGenerator[tuple[str, JsonObject], None]:
    """Yield each JSON object of the answer, as text and parsed: one for a unary call, one per event for a stream."""
    headers = request_headers(endpoint, seconds, extra_headers or {}, has_body=body is not None)
    timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
    with as_upstream_errors(endpoint, Kind.UNREACHABLE):
        request = client.build_request(method, endpoint.url(path), content=body, headers=headers, timeout=timeout)
        response = await client.send(request, stream=True)
    try:
        if on_answer:
            on_answer(response)
        with as_upstream_errors(endpoint, Kind.CUT):
            if not response.is_success:
                raise await read_refusal(response, endpoint, tap)
            # A unary body is bare JSON to the reader, so gateways that mislabel either kind of answer still work.
            reader: EventReader | ArrayReader = EventReader()
            may_be_an_array = path.endswith(":streamGenerateContent")
            async for chunk in response.aiter_bytes():
                if may_be_an_array and chunk.lstrip().startswith(b"["):
                    reader = ArrayReader()
                may_be_an_array = may_be_an_array and not chunk.strip()
                if tap:
                    await tap(chunk)
                for text in reader.feed(chunk):
                    for value in _read_event(text, endpoint):
                        yield value
            for text in reader.close():
                for value in _read_event(text, endpoint, is_last=True):
                    yield value
    finally:
        await response.aclose()
        # The stream points back at its response, and that cycle would keep a body of 100 MB until a full collection.
        del response.stream


def _read_event(text: str, endpoint: Endpoint, is_last: bool = False) -> Iterator[tuple[str, JsonObject]]:
    if text == "[DONE]":
        return
    text = endpoint.scrub_output(text)
    try:
        parsed = parse_json(text)
    except TooDeepError:
        raise UpstreamError(Failure(Kind.UNREADABLE, f"One event is more than {NESTING_LEVELS} levels deep.")) from None
    except ValueError as error:
        if is_last and isinstance(error, json.JSONDecodeError) and text.startswith(("{", "[")):
            raise UpstreamError(Failure(Kind.CUT)) from None
        parsed = text[:ERROR_BYTES]
    # Without `alt=sse`, which a gateway may drop, a stream is one JSON array.
    for value in parsed if isinstance(parsed, list) else [parsed]:
        if not isinstance(value, dict) or is_error(value):
            raise _scrubbed(read_failure(value, None if is_error(value) else 200), value, endpoint)
        shown = hide_headers(value)
        yield text if shown is parsed else json.dumps(shown), shown


async def read_refusal(response: httpx.Response, endpoint: Endpoint, tap: Tap | None = None) -> UpstreamError:
    content = b""
    # The status says enough even if the body never arrives whole.
    with suppress(httpx.HTTPError, OSError):
        async for chunk in response.aiter_bytes():
            if tap:
                await tap(chunk)
            content += chunk
            if len(content) > ERROR_BYTES:
                break
    reader = EventReader()
    text = next(iter(reader.feed(content) + reader.close()), "")
    body: Any
    try:
        body = parse_json(text)
    except ValueError:
        body = response.headers.get("location", text) if response.is_redirect else text
    return _scrubbed(read_failure(body, response.status_code, response.headers), body, endpoint)


def _scrubbed(failure: Failure, body: Any, endpoint: Endpoint) -> UpstreamError:
    """The key is hidden after the error is read, as a short one may be a word of it, and before it is shortened."""
    message = endpoint.scrub_error(failure.message)[:MESSAGE_CHARACTERS]
    return UpstreamError(replace(failure, message=message), endpoint.scrub_error(body))


@contextmanager
def as_upstream_errors(endpoint: Endpoint, otherwise: Kind) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        raise UpstreamError(Failure(_kind(error, otherwise), endpoint.scrub_error(str(error)))) from None


def _kind(error: BaseException, otherwise: Kind) -> Kind:
    if isinstance(error, httpx.ReadTimeout):
        return Kind.TIMEOUT
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, PrivateAddressError):
            return Kind.PRIVATE_ADDRESS
        if isinstance(cause, ssl.SSLError) and otherwise == Kind.UNREACHABLE:
            return Kind.CERTIFICATE
        cause = cause.__cause__ or cause.__context__
    return otherwise
