"""A run's single HTTP calls, with all that comes back logged and folded."""

import json
from collections.abc import Callable, Mapping
from contextlib import aclosing
from time import monotonic
from typing import NamedTuple

import httpx
from django.utils import timezone

from playground.core import limits, outbound
from playground.core.answer_stream import read_in_batches
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.headers import harmless, masked, request_headers
from playground.gemini.json_types import JsonObject
from playground.gemini.seam import Request, Stored
from playground.gemini.transport import GENERATION_SECONDS, exchange
from playground.runs.events import ASIDES, Event, EventKind, Progress
from playground.runs.jobs import Job, with_current_key
from playground.runs.media import ReplyMedia
from playground.runs.models import Run
from playground.runs.patience import Patience

# For calls that the upstream answers without waiting for the model.
PROMPT_ANSWER_SECONDS = 60


class Parcel(NamedTuple):
    body: bytes
    outline: JsonObject | None = None


class Exchanges:
    def __init__(
        self,
        run: Run,
        job: Job,
        progress: Progress,
        media: ReplyMedia,
        on_change: Callable[[], None],
        pause_seconds: Callable[[], float],
    ) -> None:
        self.job, self.progress, self.media, self.on_change = job, progress, media, on_change
        self._pause_seconds = pause_seconds
        self._started = monotonic() - (timezone.now() - run.started_at).total_seconds()
        self.patience = Patience(on_change)
        self._logged_characters = 0
        self._last_fetched = ""
        self._unlogged: list[Event] = []

    @property
    def elapsed_ms(self) -> int:
        return max(0, int((monotonic() - self._started) * 1000))

    @property
    def output_size(self) -> int:
        """Grows with output. Streamed audio counts, although it is no part of the reply until it has been gathered."""
        return self.progress.fold.reply.size + self.media.has_loose_audio

    async def send(self, request: Request, parcel: Parcel) -> None:
        seconds = seconds_for(request)
        await self._call(EventKind.SENT, request.path, request.headers, seconds, parcel, request.is_streamed)

    async def stream(self, stored: Stored) -> None:
        await self._call(EventKind.RESUMED, stored.stream_path, stored.headers, GENERATION_SECONDS, is_streamed=True)

    async def fetch(self, stored: Stored, seconds: float = PROMPT_ANSWER_SECONDS) -> None:
        await self._call(EventKind.FETCHED, stored.path, stored.headers, seconds)

    async def cancel(self, stored: Stored, seconds: float) -> Failure | None:
        """Returns why the upstream would not."""
        try:
            await self._call(EventKind.CANCELLED, stored.cancel_path, stored.headers, seconds, Parcel(b"{}"))
        except UpstreamError as error:
            return error.failure
        return None

    async def reread_key(self) -> None:
        """Its owner may have typed a new one while the run was waiting."""
        self.job = await self.patience.see_done(with_current_key, self.job)

    async def _call(
        self,
        kind: EventKind,
        path: str,
        headers: Mapping[str, str],
        seconds: float,
        parcel: Parcel | None = None,
        is_streamed: bool = False,
    ) -> None:
        client, endpoint = outbound.client(self.job.is_trusted), self.job.endpoint
        method, body = ("POST", parcel.body) if parcel else ("GET", None)
        shown = masked(request_headers(endpoint, seconds, headers, has_body=bool(parcel)), endpoint)
        call: JsonObject = {"method": method, "root": endpoint.url(""), "path": path, "headers": shown}
        call |= {"bytes": len(parcel.body), "outline": parcel.outline} if parcel else {}
        self._unlogged.clear()
        self._note(kind, call, is_held=kind == EventKind.FETCHED)
        relay = self.job.relay

        def on_answer(response: httpx.Response) -> None:
            if relay:
                relay.on_answer(response)
            else:
                read_in_batches(response, self._pause_once_answering)
            answer = {"status": response.status_code, "headers": harmless(response.headers.items(), endpoint)}
            self._note(EventKind.ANSWERED, answer, is_held=kind == EventKind.FETCHED)

        tap = relay.on_bytes if relay else None
        try:
            answers = exchange(client, endpoint, method, path, body, seconds, headers, on_answer, tap)
            async with aclosing(answers):
                async for text, response in answers:
                    # Its answer need not be the whole of the work, so a fetch follows.
                    if kind == EventKind.CANCELLED:
                        return
                    # Hours of polling would otherwise log the same answer over and over.
                    if text == self._last_fetched:
                        continue
                    self._last_fetched = text if kind == EventKind.FETCHED else ""
                    if _may_hold_media(text) and self.media.needs_storing(response, is_streamed):
                        await self.patience.see_done(self.media.store, response, is_streamed)
                        text = json.dumps(response)
                    self._log(EventKind.RECEIVED, text, response)
                    if self._logged_characters > limits.REPLY_CHARACTERS:
                        raise UpstreamError(Failure(Kind.ENDLESS))
        except UpstreamError as error:
            refusal = {"status": error.failure.status, "body": error.body or error.failure.message}
            self._log(EventKind.REFUSED, json.dumps(refusal))
            error.failure = self.job.shareable(error.failure)
            raise

    def _pause_once_answering(self) -> float:
        """The first words never wait."""
        return 0 if self.progress.first_answer_ms is None else self._pause_seconds()

    def _note(self, kind: EventKind, facts: JsonObject, is_held: bool) -> None:
        """What is held is logged only if an event or an error follows it."""
        event = Event(self.elapsed_ms, kind, json.dumps(facts))
        if is_held:
            self._unlogged.append(event)
        else:
            self.progress.apply(event)
            if kind not in ASIDES:
                self.on_change()

    def _log(self, kind: EventKind, text: str, response: JsonObject | None = None) -> None:
        while self._unlogged:
            self.progress.apply(self._unlogged.pop(0))
        self._logged_characters += len(text)
        self.progress.apply(Event(self.elapsed_ms, kind, text), response)
        self.on_change()


def seconds_for(request: Request) -> int:
    return PROMPT_ANSWER_SECONDS if request.is_background else GENERATION_SECONDS


def _may_hold_media(text: str) -> bool:
    """Spares most events a search: media has a field named data, however JSON spells it."""
    return '"data"' in text or "\\u" in text
