"""Downloads that are made while they are sent."""

import time
from collections.abc import AsyncIterator, Iterator
from uuid import UUID

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest
from playground.conversations.access import own_conversations, readable_conversation
from playground.conversations.models import Conversation
from playground.core import limits
from playground.transfer.archive.writing import archive_of
from playground.transfer.markdown.writing import Transcript, markdown_zip_of
from playground.transfer.zip_stream import file_stem

_CONVERSATIONS_AT_ONCE = 200
_SECONDS_BETWEEN_PIECES = 0.25
_TYPES = {"zip": "application/zip", "md": "text/markdown; charset=utf-8"}


@require_GET
def one_archive(request: SignedInRequest, id: UUID) -> StreamingHttpResponse:
    conversation = readable_conversation(request.user, id)
    return _download(archive_of(request.user, [conversation]), file_stem(conversation.title), "zip")


@require_GET
def one_markdown(request: SignedInRequest, id: UUID) -> StreamingHttpResponse:
    conversation = readable_conversation(request.user, id)
    return _download(Transcript(request.user, conversation).pieces(), file_stem(conversation.title), "md")


@require_GET
def whole_archive(request: SignedInRequest) -> StreamingHttpResponse:
    return _download(archive_of(request.user, _all_of(request.user)), f"conversations-{timezone.localdate()}", "zip")


@require_GET
def whole_markdown(request: SignedInRequest) -> StreamingHttpResponse:
    stem = f"conversations-{timezone.localdate()}-markdown"
    return _download(markdown_zip_of(request.user, _all_of(request.user)), stem, "zip")


def _all_of(user: User) -> Iterator[Conversation]:
    """In the order in which they were stored. No cursor stays open, as the connection closes between pieces."""
    rest, last = own_conversations(user).order_by("thread_id"), 0
    while some := list(rest.filter(thread_id__gt=last)[:_CONVERSATIONS_AT_ONCE]):
        yield from some
        last = some[-1].thread_id


def _download(pieces: Iterator[bytes], stem: str, extension: str) -> StreamingHttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, f"{stem}.{extension}"),
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(_off_the_loop(pieces), content_type=_TYPES[extension], headers=headers)


async def _off_the_loop(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Django would gather all of a plain iterator before sending any."""
    while gathered := await sync_to_async(_gather)(pieces):
        yield gathered


def _gather(pieces: Iterator[bytes]) -> bytes:
    gathered, due = bytearray(), time.monotonic() + _SECONDS_BETWEEN_PIECES
    try:
        for piece in pieces:
            gathered += piece
            if len(gathered) >= limits.MEGABYTE or (gathered and time.monotonic() > due):
                break
        return bytes(gathered)
    finally:
        # A slow download would otherwise hold a database connection for as long as it lasts.
        if not connection.in_atomic_block:
            connection.close()
