"""The body of an answer to an outbound call, as aiohttp delivers it to httpx."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

import httpx
from httpx_aiohttp.transport import AiohttpResponseStream

EXTENSION = "answer_stream"
"""Where a response keeps its stream, which httpx wraps in one of its own."""
# This much wakes the event loop even during a pause.
_GATHERED_BYTES = 32 * 1024


class AnswerStream(httpx.AsyncByteStream):
    def __init__(self, stream: Any) -> None:
        self.pause_seconds: Callable[[], float] | None = None
        self._stream, self._answer = stream, stream._aiohttp_response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self._stream:
                yield chunk
                # After a full chunk, more is waiting.
                is_drained = len(chunk) < AiohttpResponseStream.CHUNK_SIZE
                if is_drained and self.pause_seconds and (seconds := self.pause_seconds()):
                    await self._gather(seconds)
        except (httpx.TransportError, OSError):
            # aiohttp reports a cut connection ahead of the bytes that it has buffered, and has no public way to them.
            reader = self._answer.content
            yield b"".join(reader._buffer)[reader._buffer_offset :]
            raise

    async def aclose(self) -> None:
        self.pause_seconds = None
        await self._stream.aclose()

    async def _gather(self, seconds: float) -> None:
        """Leave what arrives with the kernel. Pausing the transport instead would lose TLS data at a cut."""
        if transport := self._answer.connection and self._answer.connection.transport:
            _wake_at(transport, _GATHERED_BYTES)
            try:
                await asyncio.sleep(seconds)
            finally:
                _wake_at(transport, 1)


def read_in_batches(response: httpx.Response, pause_seconds: Callable[[], float]) -> None:
    """Whenever all that has come is read, wait this long. Waking for each small piece costs more than reading it."""
    if stream := response.extensions.get(EXTENSION):
        stream.pause_seconds = pause_seconds


def _wake_at(transport: asyncio.Transport, size: int) -> None:
    # Windows has no such option, and there aiohttp does the gathering.
    with suppress(OSError):
        if not transport.is_closing() and (connection := transport.get_extra_info("socket")):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, size)
