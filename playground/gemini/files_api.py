"""Google's Files API, which holds a file that is too large to travel inside a request."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

import httpx

from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.json_types import JsonObject, as_object, as_text, parse_json
from playground.gemini.transport import CONNECT_SECONDS, MESSAGE_CHARACTERS, as_upstream_errors, read_refusal

# Google takes pieces in multiples of this size.
PIECE_BYTES = 8 * 1024 * 1024
READ_BYTES = 1024 * 1024
PIECE_SECONDS = 300
RETRY_SECONDS = (1.0, 3.0, 9.0)
PROCESSING_SECONDS = 30 * 60
LONGEST_POLL_SECONDS = 5
KEPT_FOR = timedelta(hours=48)
FILE_NAME = re.compile(r"files/[\w-]+", re.ASCII)
PASSING_FAILURES = (Kind.RATE, Kind.BUSY, Kind.UNREACHABLE, Kind.TIMEOUT)


@dataclass(frozen=True)
class Source:
    name: str
    mime_type: str
    size: int
    read: Callable[[range], Awaitable[bytes]]

    async def stream(self, span: range) -> AsyncIterator[bytes]:
        """A request that held its bytes would keep them until the garbage collector found its cycle."""
        for offset in range(0, len(span), READ_BYTES):
            yield await self.read(span[offset : offset + READ_BYTES])


@dataclass(frozen=True)
class Uploaded:
    uri: str
    expires_at: datetime


class FilesApi:
    """Every method raises UpstreamError, with the key hidden."""

    def __init__(self, client: httpx.AsyncClient, endpoint: Endpoint) -> None:
        self._client, self._endpoint = client, endpoint

    async def upload(self, source: Source, on_sent: Callable[[int], None]) -> Uploaded:
        """Send the file by the resumable protocol, and wait until a model can read it."""
        url = await self._start(source)
        file = await self._when_active(await self._send(url, source, on_sent))
        if not as_text(file.get("uri")):
            raise UpstreamError(Failure(Kind.UNREADABLE))
        return Uploaded(file["uri"], _expiry(file))

    async def _start(self, source: Source) -> httpx.URL:
        url = httpx.URL(f"{self._endpoint.base_url}/upload/{self._endpoint.version}/files")
        fields = {
            "Protocol": "resumable",
            "Header-Content-Length": str(source.size),
            "Header-Content-Type": quote(source.mime_type, safe="/;=+", errors="replace"),
        }
        try:
            response = await self._call(
                "POST", url, _headers("start", fields), json={"file": {"displayName": source.name}}
            )
        except UpstreamError as error:
            if error.failure.status in (404, 405, 501):
                raise UpstreamError(replace(error.failure, kind=Kind.NO_FILES_API), error.body) from None
            raise
        if "x-goog-upload-url" not in response.headers:
            raise UpstreamError(Failure(Kind.NO_FILES_API))
        with as_upstream_errors(self._endpoint, Kind.UNREADABLE):
            target = url.join(response.headers["x-goog-upload-url"])
        if (target.scheme, target.host, target.port, target.userinfo) != (url.scheme, url.host, url.port, url.userinfo):
            message = f"It asked for the file and the key to be sent to another server, {target.netloc.decode()}."
            raise UpstreamError(Failure(Kind.NO_FILES_API, self._endpoint.scrub_error(message)))
        return target

    async def _send(self, url: httpx.URL, source: Source, on_sent: Callable[[int], None]) -> JsonObject:
        waits, sent, is_in_doubt = iter(RETRY_SECONDS), 0, False
        while True:
            try:
                if is_in_doubt:
                    response = await self._call("POST", url, _headers("query", {}))
                    if response.headers.get("x-goog-upload-status") == "final":
                        return _file_in(response)
                    sent = _received(response)
                span = range(sent, min(sent + PIECE_BYTES, source.size))
                command = "upload" if span.stop < source.size else "upload, finalize"
                headers = _headers(command, {"Offset": str(sent)}) | {"Content-Length": str(len(span))}
                response = await self._call("POST", url, headers, content=source.stream(span))
            except UpstreamError as error:
                wait = next(waits, None)
                if wait is None or error.failure.kind not in PASSING_FAILURES:
                    raise
                await asyncio.sleep(wait)
                is_in_doubt = True
            else:
                waits, sent, is_in_doubt = iter(RETRY_SECONDS), span.stop, False
                on_sent(sent)
                if sent == source.size:
                    return _file_in(response)

    async def _when_active(self, file: JsonObject) -> JsonObject:
        """A video is processed before it can be used."""
        name, wait, waited = as_text(file.get("name")), 0.25, 0.0
        while file.get("state") == "PROCESSING":
            if not FILE_NAME.fullmatch(name):
                raise UpstreamError(Failure(Kind.UNREADABLE))
            if waited > PROCESSING_SECONDS:
                raise UpstreamError(Failure(Kind.TIMEOUT, "The uploaded file is still being processed."))
            await asyncio.sleep(wait)
            wait, waited = min(wait * 2, LONGEST_POLL_SECONDS), waited + wait
            try:
                # `fetch_object` would take a failed file, which has an `error`, for a failed request.
                file = _object_in(await self._call("GET", self._endpoint.url(name), {}))
            except UpstreamError as error:
                if error.failure.kind not in PASSING_FAILURES:
                    raise
        if file.get("state") == "FAILED":
            reason = as_text(as_object(file.get("error")).get("message")) or "The uploaded file could not be processed."
            raise UpstreamError(Failure(Kind.REQUEST, self._endpoint.scrub_error(reason)[:MESSAGE_CHARACTERS]))
        return file

    async def _call(self, method: str, url: httpx.URL | str, headers: dict[str, str], **body: Any) -> httpx.Response:
        timeout = httpx.Timeout(PIECE_SECONDS, connect=CONNECT_SECONDS)
        with as_upstream_errors(self._endpoint, Kind.UNREACHABLE):
            request = self._client.build_request(
                method, url, headers=headers | self._endpoint.headers(), timeout=timeout, **body
            )
            async with aclosing(await self._client.send(request, stream=True)) as response:
                if not response.is_success:
                    raise await read_refusal(response, self._endpoint)
                await response.aread()
        return response


def _headers(command: str, fields: dict[str, str]) -> dict[str, str]:
    return {f"X-Goog-Upload-{name}": value for name, value in (fields | {"Command": command}).items()}


def _file_in(response: httpx.Response) -> JsonObject:
    return as_object(_object_in(response).get("file"))


def _object_in(response: httpx.Response) -> JsonObject:
    try:
        return as_object(parse_json(response.text))
    except ValueError:
        raise UpstreamError(Failure(Kind.UNREADABLE)) from None


def _received(response: httpx.Response) -> int:
    count = response.headers.get("x-goog-upload-size-received", "")
    if not re.fullmatch("[0-9]{1,12}", count):
        raise UpstreamError(Failure(Kind.UNREADABLE))
    return int(count)


def _expiry(file: JsonObject) -> datetime:
    try:
        return datetime.fromisoformat(as_text(file.get("expirationTime"))).astimezone(UTC)
    except (ValueError, OverflowError):
        return datetime.now(UTC) + KEPT_FOR
