"""A run's single HTTP calls, with all that comes back logged and folded."""

import json
from collections.abc import Callable, Mapping
from contextlib import aclosing
from time import monotonic

from channels.db import database_sync_to_async
from django.utils import timezone

from playground.core import limits, outbound
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.json_types import JsonObject
from playground.gemini.seam import Request, Stored
from playground.gemini.transport import GENERATION_SECONDS, exchange
from playground.runs.events import Event, EventKind, Progress
from playground.runs.jobs import Job, with_current_key
from playground.runs.media import ReplyMedia
from playground.runs.models import Run

# For calls that the upstream answers without waiting for the model.
PROMPT_ANSWER_SECONDS = 60


class Exchanges:
    def __init__(
        self, run: Run, job: Job, progress: Progress, media: ReplyMedia, on_change: Callable[[], None]
    ) -> None:
        self.job, self.progress, self.media, self.on_change = job, progress, media, on_change
        self._started = monotonic() - (timezone.now() - run.started_at).total_seconds()
        self._logged_characters = 0
        self._last_fetched = ""

    @property
    def elapsed_ms(self) -> int:
        return max(0, int((monotonic() - self._started) * 1000))

    @property
    def output_size(self) -> int:
        """Grows with output. Streamed audio counts, although it is no part of the reply until it has been gathered."""
        return self.progress.fold.reply.size + self.media.has_loose_audio

    async def send(self, request: Request, body: bytes) -> None:
        self._log(EventKind.SENT)
        seconds = PROMPT_ANSWER_SECONDS if request.is_background else GENERATION_SECONDS
        await self._call("POST", request.path, request.headers, seconds, body, is_streamed=request.is_streamed)

    async def stream(self, stored: Stored) -> None:
        self._log(EventKind.RESUMED)
        await self._call("GET", stored.stream_path, stored.headers, GENERATION_SECONDS, is_streamed=True)

    async def fetch(self, stored: Stored, seconds: float = PROMPT_ANSWER_SECONDS) -> None:
        await self._call("GET", stored.path, stored.headers, seconds)

    async def reread_key(self) -> None:
        """Its owner may have typed a new one while the run was waiting."""
        self.job = await database_sync_to_async(with_current_key, thread_sensitive=False)(self.job)

    async def _call(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        seconds: float,
        body: bytes | None = None,
        *,
        is_streamed: bool = False,
    ) -> None:
        client = outbound.client(self.job.is_trusted)
        try:
            async with aclosing(exchange(client, self.job.endpoint, method, path, body, seconds, headers)) as responses:
                async for text, response in responses:
                    # Hours of polling would otherwise log the same answer over and over.
                    if text == self._last_fetched:
                        continue
                    self._last_fetched = text if method == "GET" and not is_streamed else ""
                    if _may_hold_media(text) and self.media.needs_storing(response, is_streamed):
                        await database_sync_to_async(self.media.store, thread_sensitive=False)(response, is_streamed)
                        text = json.dumps(response)
                    self._log(EventKind.RECEIVED, text, response)
                    if self._logged_characters > limits.REPLY_CHARACTERS:
                        raise UpstreamError(Failure(Kind.ENDLESS))
        except UpstreamError as error:
            refusal = {"status": error.failure.status, "body": error.body or error.failure.message}
            self._log(EventKind.REFUSED, json.dumps(refusal))
            raise

    def _log(self, kind: EventKind, text: str = "", response: JsonObject | None = None) -> None:
        self._logged_characters += len(text)
        self.progress.apply(Event(self.elapsed_ms, kind, text), response)
        self.on_change()


def _may_hold_media(text: str) -> bool:
    """Spares most events a search: media has a field named data, however JSON spells it."""
    return '"data"' in text or "\\u" in text
