import os
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import parse_cookie

from playground.core import limits
from playground.core.outages import is_outage

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Refusal = tuple[int, str]

INBOX_PATH = "/webhooks/in/"
UPLOAD_PATH = "/files/upload/"
IMPORT_PATH = "/import/"
CELL_FILE_PATH = "/datasets/file/"
DATASET_PATH = "/datasets/upload/"
# Room for the file's name and the multipart boundaries, so that a file of exactly the stated size fits.
UPLOAD_ENVELOPE_BYTES = 64 * 1024
SIGNED_OUT = (403, "Sign in before you send a file of this size.")
DISK_FULL = (507, "The server's disk has no room for this file.")


class BodyLimit:
    """Refuses an oversized request body. Django spools a whole body to disk before any middleware sees it."""

    def __init__(self, app: Callable[..., Awaitable[None]]) -> None:
        self.app = app
        self._promised_bytes = 0

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        headers = dict(scope["headers"])
        length = headers.get(b"content-length", b"")
        declared = int(length) if length.isdigit() else None
        is_upload = scope["path"] in (UPLOAD_PATH, CELL_FILE_PATH, DATASET_PATH, IMPORT_PATH)
        bounds = await self._upload_bounds(headers, declared) if is_upload else [_bound_of(scope["path"])]
        if refusal := next((refusal for most, refusal in bounds if (declared or 0) > most), None):
            await _refuse(send, refusal)
            return
        remaining, at_the_bound = min(bounds)
        has_answered = False

        async def counting_receive() -> Message:
            nonlocal remaining
            message = await receive()
            remaining -= len(message.get("body", b""))
            if remaining >= 0 or message["type"] != "http.request":
                return message
            await _refuse(send, at_the_bound)
            # Django drops what it has spooled, and sends nothing, when the client seems to have left.
            return {"type": "http.disconnect"}

        async def noting_send(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        promised = (declared or 0) if is_upload else 0
        self._promised_bytes += promised
        try:
            await self.app(scope, counting_receive, noting_send)
        except OSError as fault:
            # Django answers for its views, but not for spooling the body.
            if has_answered or not is_outage(fault):
                raise
            await _refuse(send, DISK_FULL)
        finally:
            self._promised_bytes -= promised

    async def _upload_bounds(self, headers: dict[bytes, bytes], declared: int | None) -> list[tuple[int, Refusal]]:
        bounds = [_stated(limits.FILE_BYTES, UPLOAD_ENVELOPE_BYTES)]
        may_be_large = declared is None or declared > limits.FORM_BYTES
        if may_be_large and not await database_sync_to_async(_is_signed_in)(headers):
            bounds.append((limits.FORM_BYTES, SIGNED_OUT))
        return [*bounds, (max(_room_for_an_upload() - self._promised_bytes, 0), DISK_FULL)]


def _bound_of(path: str) -> tuple[int, Refusal]:
    return _stated(limits.INBOX_BODY_BYTES if path.startswith(INBOX_PATH) else limits.FORM_BYTES)


def _stated(limit: int, allowance: int = 0) -> tuple[int, Refusal]:
    size = f"{limit // limits.MEGABYTE} MB" if limit >= limits.MEGABYTE else f"{limit // limits.KILOBYTE} KB"
    return limit + allowance, (413, f"That is more than the {size} that the server accepts.")


def _is_signed_in(headers: dict[bytes, bytes]) -> bool:
    key = parse_cookie(headers.get(b"cookie", b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME)
    return SESSION_KEY in import_module(settings.SESSION_ENGINE).SessionStore(key)


def _room_for_an_upload() -> int:
    """An upload is in the temporary folder twice, as a body and as a file, while it is copied into storage."""
    temporary, storage = tempfile.gettempdir(), str(settings.MEDIA_ROOT)
    share_a_disk = os.stat(temporary).st_dev == os.stat(storage).st_dev
    copies = {storage: 3} if share_a_disk else {temporary: 2, storage: 1}
    return min((shutil.disk_usage(folder).free - limits.SPARE_DISK_BYTES) // count for folder, count in copies.items())


async def _refuse(send: Send, refusal: Refusal) -> None:
    status, body = refusal[0], f"{refusal[1]}\n".encode()
    headers = [
        (b"content-type", b"text/plain; charset=utf-8"),
        (b"content-length", str(len(body)).encode()),
        (b"connection", b"close"),
    ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
