"""Stored bytes as HTTP responses that a browser cannot run."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import PurePosixPath

from django.db import connection
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from playground.files.images import THUMBNAIL_TYPE
from playground.files.models import Attachment
from playground.files.storage import content_path, read_span, thumbnail_path
from playground.files.wav import Samples, is_bare

CHUNK_BYTES = 512 * 1024
ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")
SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    # The bytes behind an id never change. Sessions add `Vary: Cookie`, so signing out ends the use of this copy.
    "Cache-Control": "private, max-age=31536000, immutable",
}


def thumbnail_response(attachment: Attachment) -> HttpResponse:
    data = _read(thumbnail_path(attachment.digest), range(CHUNK_BYTES))
    return HttpResponse(data, content_type=THUMBNAIL_TYPE, headers=SAFE_HEADERS)


def content_response(attachment: Attachment, range_header: str) -> HttpResponseBase:
    read: Callable[[range], bytes] = partial(_read, content_path(attachment.digest))
    size, name = attachment.size, attachment.name
    if is_bare(attachment.mime_type, read(range(4))):
        wav = Samples(read, size, attachment.mime_type)
        read, size = wav.read, wav.size
    if attachment.inline_type == "audio/wav":
        name = f"{PurePosixPath(name).stem}.wav"
    asked = _asked_span(range_header, size)
    if asked is not None and not asked:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})

    span = asked or range(size)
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
        return HttpResponse(read(span), status=status, headers=headers)
    # A paused video would otherwise hold its database connection for as long as its tab is open.
    if not connection.in_atomic_block:
        connection.close()
    return StreamingHttpResponse(_stream(read, span), status=status, headers=headers)


def _read(path: str, span: range) -> bytes:
    try:
        return read_span(path, span)
    except FileNotFoundError:
        raise Http404 from None


async def _stream(read: Callable[[range], bytes], span: range) -> AsyncIterator[bytes]:
    for offset in range(0, len(span), CHUNK_BYTES):
        yield await asyncio.to_thread(read, span[offset : offset + CHUNK_BYTES])


def _asked_span(header: str, size: int) -> range | None:
    """None for the whole file, which is also a valid answer to several ranges or to a malformed one."""
    match = ONE_RANGE.fullmatch(header)
    if match is None or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)
