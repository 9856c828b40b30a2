"""Files that do not fit inside a request go to the upstream's Files API, once for as long as it keeps them."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta

from channels.db import database_sync_to_async
from django.utils import timezone

from playground.core import limits, outbound
from playground.files.models import Attachment, RemoteCopy
from playground.files.storage import content_path, read_span
from playground.gemini.files_api import FilesApi, Source, Uploaded
from playground.gemini.media import referenced_id
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Request
from playground.runs.jobs import Job

PERCENT_STEP = 5
# A copy has to outlast the run that uses it, with its retries and continuations.
LEAST_TIME_LEFT = timedelta(hours=1)


@dataclass(frozen=True)
class Upload:
    name: str
    percent: int
    """At 100, the upstream is processing the file."""


async def with_large_files_uploaded(
    job: Job, request: Request, *, afresh: bool = False, on_progress: Callable[[Upload | None], None]
) -> Request:
    """The request itself if its files fit, or else with links in place of the largest. Raises UpstreamError."""
    too_large = too_large_to_send_inline(job, request)
    if not too_large:
        return request

    uris: dict[str, str] = {}
    try:
        for digest, file in {file.digest: file for file in too_large}.items():
            uri = None if afresh else await database_sync_to_async(_recall, thread_sensitive=False)(job, digest)
            uris[digest] = uri or await _upload(job, file, on_progress)
    finally:
        on_progress(None)
    links = {str(file.pk): uris[file.digest] for file in too_large}
    return replace(ADAPTERS[job.settings.protocol].with_links(request, links), links=links)


def too_large_to_send_inline(job: Job, request: Request) -> list[Attachment]:
    media = ADAPTERS[job.settings.protocol].media_in(request.body)
    uses = Counter(id for holder, _ in media if (id := referenced_id(holder)))
    return _beyond_the_limit(request, {job.files[id]: count for id, count in uses.items()}) if uses else []


def _beyond_the_limit(request: Request, uses: dict[Attachment, int]) -> list[Attachment]:
    encoded = {file: (file.size + 2) // 3 * 4 * count for file, count in uses.items()}
    excess = len(json.dumps(request.body)) + sum(encoded.values()) - limits.INLINE_REQUEST_BYTES
    chosen = []
    for file in sorted(encoded, key=encoded.__getitem__, reverse=True):
        if excess <= 0:
            break
        chosen.append(file)
        excess -= encoded[file]
    return chosen


async def _upload(job: Job, file: Attachment, on_progress: Callable[[Upload | None], None]) -> str:
    shown = None

    def report(sent: int) -> None:
        nonlocal shown
        upload = Upload(file.name, 100 * sent // file.size // PERCENT_STEP * PERCENT_STEP)
        if upload != shown:
            shown = upload
            on_progress(upload)

    report(0)
    path = content_path(file.digest)
    source = Source(file.name, file.mime_type, file.size, lambda span: asyncio.to_thread(read_span, path, span))
    uploaded = await FilesApi(outbound.client(job.is_trusted), job.endpoint).upload(source, report)
    await database_sync_to_async(_remember, thread_sensitive=False)(job, file.digest, uploaded)
    return uploaded.uri


def _recall(job: Job, digest: str) -> str | None:
    copies = RemoteCopy.objects.filter(owner=job.user, content_id=digest, fingerprint=job.fingerprint)
    return copies.filter(expires_at__gt=timezone.now() + LEAST_TIME_LEFT).values_list("uri", flat=True).first()


def _remember(job: Job, digest: str, uploaded: Uploaded) -> None:
    RemoteCopy.objects.filter(owner=job.user, expires_at__lt=timezone.now()).delete()
    RemoteCopy.objects.update_or_create(
        owner=job.user,
        content_id=digest,
        fingerprint=job.fingerprint,
        defaults={"uri": uploaded.uri, "expires_at": uploaded.expires_at},
    )
