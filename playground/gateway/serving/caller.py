"""Writing to the program that made a call."""

import asyncio

from playground.core import limits
from playground.core.body_limit import Send
from playground.gateway.serving.errors import ApiError

JSON_TYPE = "application/json; charset=UTF-8"
_ALWAYS = {
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "content-security-policy": "sandbox; default-src 'none'",
    # Or nginx would gather the events of a stream.
    "x-accel-buffering": "no",
}
_PIECE_BYTES = 256 * limits.KILOBYTE


class Caller:
    def __init__(self, send: Send) -> None:
        self.has_head = False
        self.gone = asyncio.Event()
        """Set once it has hung up or stopped reading. Nothing is written after that."""
        self._send = send

    async def begin(self, status: int, headers: dict[str, str]) -> None:
        self.has_head = True
        pairs = [(name.encode(), value.encode()) for name, value in (headers | _ALWAYS).items()]
        await self._post({"type": "http.response.start", "status": status, "headers": pairs})

    async def write(self, data: bytes) -> None:
        """Waits while the caller is behind, which in turn holds the upstream back."""
        for at in range(0, len(data), _PIECE_BYTES):
            await self._post({"type": "http.response.body", "body": data[at : at + _PIECE_BYTES], "more_body": True})

    async def end(self) -> None:
        await self._post({"type": "http.response.body"})

    async def answer(self, status: int, headers: dict[str, str], body: bytes) -> None:
        await self.begin(status, headers | {"content-length": str(len(body))})
        await self.write(body)
        await self.end()

    async def refuse(self, error: ApiError) -> None:
        challenge = {"www-authenticate": "Bearer"} if error.code == 401 else {}
        await self.answer(error.code, {"content-type": JSON_TYPE, **challenge}, error.body)

    async def _post(self, message: dict[str, object]) -> None:
        if not self.gone.is_set():
            try:
                async with asyncio.timeout(limits.API_SILENCE_SECONDS):
                    await self._send(message)
            except OSError:
                self.gone.set()
