from collections.abc import Awaitable, Callable
from typing import Any

from playground.core import limits

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

UPLOAD_PATH = "/files/upload/"
# Room for the file's name and the multipart boundaries, so that a file of exactly the stated size fits.
UPLOAD_ENVELOPE_BYTES = 64 * 1024


class BodyLimit:
    """Refuses an oversized request body. Django spools a whole body to disk before any middleware sees it."""

    def __init__(self, app: Callable[..., Awaitable[None]]) -> None:
        self.app = app

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        is_upload = scope["path"] == UPLOAD_PATH
        stated = limits.FILE_BYTES if is_upload else limits.FORM_BYTES
        remaining = stated + (UPLOAD_ENVELOPE_BYTES if is_upload else 0)
        declared = dict(scope["headers"]).get(b"content-length", b"")
        if declared.isdigit() and int(declared) > remaining:
            await _refuse(send, stated)
            return

        async def counting_receive() -> Message:
            nonlocal remaining
            message = await receive()
            remaining -= len(message.get("body", b""))
            if remaining >= 0 or message["type"] != "http.request":
                return message
            await _refuse(send, stated)
            # Django drops what it has spooled, and sends nothing, when the client seems to have left.
            return {"type": "http.disconnect"}

        await self.app(scope, counting_receive, send)


async def _refuse(send: Send, limit: int) -> None:
    body = f"That is more than the {limit // limits.MEGABYTE} MB that the server accepts. Send less.\n".encode()
    headers = [
        (b"content-type", b"text/plain; charset=utf-8"),
        (b"content-length", str(len(body)).encode()),
        (b"connection", b"close"),
    ]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})
