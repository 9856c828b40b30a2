"""The bytes of one call on their way to the upstream, and those of its answer on their way back."""

import asyncio
import json
import re
from dataclasses import replace

import httpx

from playground.gateway.serving.caller import JSON_TYPE, Caller
from playground.gateway.serving.calls import Call
from playground.gateway.serving.errors import ApiError, error_for
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure
from playground.gemini.headers import harmless
from playground.gemini.output_limits import output_limit_in, with_output_limit
from playground.gemini.reply import Status
from playground.gemini.seam import Request

_PASSED_HEADERS = ("content-type", "retry-after", "retry-after-ms")
# A stream is passed on up to the last of these, so that no key is split and an error of ours can follow a whole event.
_EVENT_ENDS = (b"\n\n", b"\n\r\n", b"\r\r")
_ELEMENT_ENDS = (b"\n", b"}", b"]")
_ERROR = re.compile(r'"error"\s*:\s*\{')


class Passage:
    """The `Relay` of an API call."""

    def __init__(self, call: Call, body: bytes, caller: Caller) -> None:
        self.body = body
        self.ended = asyncio.Event()
        self._call, self._caller = call, caller
        self._status, self._headers = 0, {"content-type": JSON_TYPE}
        self._held = bytearray()
        self._is_error = False
        self._own_error: ApiError | None = None

    def expect(self, request: Request, endpoint: Endpoint) -> None:
        self._stated_limit, self._endpoint = output_limit_in(request.body), endpoint

    async def body_of(self, request: Request) -> bytes:
        limit = output_limit_in(request.body)
        if limit is None or limit == self._stated_limit:
            return self.body
        self._headers["x-playground-output-limit"] = str(limit)
        return await asyncio.to_thread(self._limited, request, limit)

    def on_answer(self, response: httpx.Response) -> None:
        self._status, self._is_error = response.status_code, not response.is_success
        passed = ((name, value) for name, value in response.headers.items() if name in _PASSED_HEADERS)
        self._headers |= harmless(passed, self._endpoint)

    async def on_bytes(self, chunk: bytes) -> None:
        searched = max(0, len(self._held) - 2)
        self._held += chunk
        if self._call.is_streamed and httpx.codes.is_success(self._status):
            ends = _EVENT_ENDS if self._call.is_sse else _ELEMENT_ENDS
            if whole := max((at + len(end) for end in ends if (at := self._held.rfind(end, searched)) >= 0), default=0):
                if not self._caller.has_head:
                    await self._caller.begin(self._status, self._headers)
                await self._caller.write(self._take(whole))

    def on_end(self, status: Status, failure: Failure | None) -> None:
        self._own_error = error_for(status, failure)
        self.ended.set()

    async def finish(self) -> None:
        caller, error = self._caller, self._own_error
        if not caller.has_head:
            await (caller.refuse(error) if error else caller.answer(self._status, self._headers, self._take()))
        elif error is None:
            await caller.write(self._take())
            await caller.end()
        # The response is left without its end, so that it fails even for a caller that does not look for this event.
        elif self._call.is_sse:
            await caller.write(b"data: %s\r\n\r\n" % error.body)

    def _take(self, count: int | None = None) -> bytes:
        text = self._held[:count].decode(errors="surrogateescape")
        del self._held[:count]
        self._is_error = self._is_error or bool(_ERROR.search(text))
        scrubbed: str = self._endpoint.scrub_error(text) if self._is_error else self._endpoint.scrub_output(text)
        return scrubbed.encode(errors="surrogateescape")

    def _limited(self, request: Request, limit: int) -> bytes:
        """The job's body lacks media and secrets, so the caller's is read again."""
        return json.dumps(with_output_limit(replace(request, body=json.loads(self.body)), limit).body).encode()
