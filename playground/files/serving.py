"""Stored bytes as HTTP responses that a browser cannot run."""

import asyncio
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db import connection
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from playground.files.images import THUMBNAIL_TYPE
from playground.files.models import Attachment
from playground.files.storage import content_path, thumbnail_path
from playground.files.wav import missing_header

CHUNK_BYTES = 512 * 1024
ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")
SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    # The bytes behind an id never change. Sessions add `Vary: Cookie`, so signing out ends the use of this copy.
    "Cache-Control": "private, max-age=31536000, immutable",
}


@dataclass(frozen=True)
class Body:
    """A stored file, after a prefix that is not stored."""

    path: str
    prefix: bytes = b""

    def read(self, span: range) -> bytes:
        start = self.prefix[span.start : span.stop]
        try:
            with default_storage.open(self.path) as file:
                file.seek(max(span.start - len(self.prefix), 0))
                rest: bytes = file.read(len(span) - len(start))
        except FileNotFoundError:
            raise Http404 from None
        return start + rest

    async def stream(self, span: range) -> AsyncIterator[bytes]:
        for offset in range(0, len(span), CHUNK_BYTES):
            yield await asyncio.to_thread(self.read, span[offset : offset + CHUNK_BYTES])


def thumbnail_response(attachment: Attachment) -> HttpResponse:
    data = Body(thumbnail_path(attachment.digest)).read(range(CHUNK_BYTES))
    return HttpResponse(data, content_type=THUMBNAIL_TYPE, headers=SAFE_HEADERS)


def content_response(attachment: Attachment, range_header: str) -> HttpResponseBase:
    path = content_path(attachment.digest)
    body = Body(path, missing_header(attachment.mime_type, Body(path).read(range(4)), attachment.size))
    size = len(body.prefix) + attachment.size
    asked = _asked_span(range_header, size)
    if asked is not None and not asked:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})

    span = asked or range(size)
    name = f"{PurePosixPath(attachment.name).stem}.wav" if body.prefix else attachment.name
    headers = SAFE_HEADERS | {
        "Content-Type": attachment.inline_type or "application/octet-stream",
        "Content-Disposition": content_disposition_header(attachment.inline_type is None, name),
        "Content-Length": str(len(span)),
        "Accept-Ranges": "bytes",
    }
    if asked:
        headers["Content-Range"] = f"bytes {span[0]}-{span[-1]}/{size}"
    status = 206 if asked else 200
    if len(span) <= CHUNK_BYTES:
        return HttpResponse(body.read(span), status=status, headers=headers)
    # A paused video would otherwise hold its database connection for as long as its tab is open.
    if not connection.in_atomic_block:
        connection.close()
    return StreamingHttpResponse(body.stream(span), status=status, headers=headers)


def _asked_span(header: str, size: int) -> range | None:
    """None for the whole file, which is also a valid answer to several ranges or to a malformed one."""
    match = ONE_RANGE.fullmatch(header)
    if match is None or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)
