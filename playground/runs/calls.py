"""A run's side of the talk with its upstream: the request, its retries and its continuations."""

import asyncio
import itertools
import json
import time
from collections.abc import Callable
from contextlib import aclosing

from channels.db import database_sync_to_async

from playground.core import limits, outbound
from playground.files.models import Attachment
from playground.files.store import store_generated
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.json_types import JsonObject
from playground.gemini.media import decode_data, encode_body, reference_to
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Request
from playground.gemini.transport import exchange
from playground.runs.events import Event, EventKind, Progress
from playground.runs.jobs import Job
from playground.runs.models import Run, TurnFile
from playground.runs.retries import Wait, wait_before
from playground.runs.rush import let_a_rush_pass


class Calls:
    def __init__(self, run: Run, job: Job, on_change: Callable[[], None]) -> None:
        self.progress = Progress(job.settings.protocol)
        self.files: dict[str, Attachment] = {}
        self.wait: Wait | None = None
        self._run, self._job, self._on_change = run, job, on_change
        self._adapter = ADAPTERS[job.settings.protocol]
        self._started = time.monotonic()
        self._logged_characters = 0

    @property
    def elapsed_ms(self) -> int:
        return int((time.monotonic() - self._started) * 1000)

    async def get_whole_answer(self) -> None:
        """Raises UpstreamError. Cancelling closes the call."""
        await let_a_rush_pass()
        request: Request | None = self._job.request
        for _ in range(limits.REQUESTS_PER_ANSWER):
            if request is None:
                return
            await self._send_with_retries(await asyncio.to_thread(self._encode, request))
            request = self.progress.fold.continuation(self._job.request)

    def _encode(self, request: Request) -> bytes:
        holders = (holder for holder, _ in self._adapter.media_in(request.body))
        return encode_body(request.body, holders, lambda attachment_id: self._job.files[attachment_id].read())

    async def _send_with_retries(self, body: bytes) -> None:
        for retry in itertools.count(1):
            output_before = self.progress.fold.reply.size
            try:
                await self._send(body)
                return
            except UpstreamError as error:
                failure = error.failure
                self._log(
                    EventKind.REFUSED, json.dumps({"status": failure.status, "body": error.body or failure.message})
                )
                # After output, a second answer would be paid for again and would not join the first.
                self.wait = wait_before(retry, failure) if self.progress.fold.reply.size == output_before else None
                if self.wait is None:
                    raise
            try:
                await asyncio.sleep(self.wait.seconds_left)
            finally:
                self.wait = None

    async def _send(self, body: bytes) -> None:
        job = self._job
        self._log(EventKind.SENT)
        responses = exchange(outbound.client(job.is_trusted), job.endpoint, "POST", job.request.path, body)
        async with aclosing(responses):
            async for text, response in responses:
                if media := list(self._adapter.media_in(response)):
                    await database_sync_to_async(self._store_media, thread_sensitive=False)(media)
                    text = json.dumps(response)
                self._log(EventKind.RECEIVED, text, response)
                if self._logged_characters > limits.REPLY_CHARACTERS:
                    raise UpstreamError(Failure(Kind.ENDLESS))

    def _store_media(self, media: list[tuple[JsonObject, str]]) -> None:
        for holder, mime_type in media:
            if data := decode_data(holder):
                attachment = store_generated(self._run.user_id, data, mime_type)
                TurnFile.objects.create(turn_id=self._run.pk, attachment=attachment)
                self.files[str(attachment.pk)] = attachment
                holder["data"] = reference_to(attachment.pk)
            elif not isinstance(holder.get("data"), str):
                # Only references of our own making may stand here.
                holder["data"] = ""

    def _log(self, kind: EventKind, text: str = "", response: JsonObject | None = None) -> None:
        self._logged_characters += len(text)
        self.progress.apply(Event(self.elapsed_ms, kind, text), response)
        self._on_change()
