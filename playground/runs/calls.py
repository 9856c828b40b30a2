"""Getting a whole answer: the request, its retries and continuations, and following it in the background."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from playground.core import limits
from playground.core.turnstile import let_a_rush_pass
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.json_types import JsonObject
from playground.gemini.media import encode_body
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Request
from playground.runs.exchanges import Exchanges, Parcel
from playground.runs.following import Follower
from playground.runs.outlines import outline_of
from playground.runs.retries import Wait, wait_before
from playground.runs.uploads import Upload, with_large_files_uploaded


class Calls:
    """Starts at once, as `task`, which raises UpstreamError if it fails."""

    def __init__(self, exchanges: Exchanges, save: Callable[[JsonObject], Awaitable[None]]) -> None:
        """`save` stores the events so far, and changes to the run's fields."""
        self.wait: Wait | None = None
        self.upload: Upload | None = None
        self.follower = Follower(exchanges)
        self._exchanges, self._save = exchanges, save
        self._job, self._fold = exchanges.job, exchanges.progress.fold
        self._is_creating = self._is_interrupted = False
        is_adopted = bool(exchanges.progress.events)
        self.task = asyncio.create_task(self.follower.follow() if is_adopted else self._get_whole_answer())

    def interrupt(self) -> None:
        """Close the call. One that is starting background work is heard out first: only its id can cancel that."""
        self._is_interrupted = True
        if not self._is_creating:
            self.task.cancel()

    async def _get_whole_answer(self) -> None:
        if relay := self._job.relay:
            # Retrying and continuing are up to whoever made the call.
            await self._exchanges.send(self._job.request, Parcel(await relay.body_of(self._job.request)))
            return
        await let_a_rush_pass()
        first = await self._begin()
        for _ in range(limits.REQUESTS_PER_ANSWER - 1):
            stored = self._fold.stored()
            # An agent may go into the background without being asked to.
            if stored and (first.is_background or (stored.is_pending and not first.is_streamed)):
                await self._save({"is_background": True, "upstream_id": self._exchanges.progress.searchable_id})
                if not stored.is_settled:
                    await self.follower.follow()
                return
            if (request := self._fold.continuation(first)) is None:
                return
            await self._send_with_retries(request)

    async def _begin(self) -> Request:
        """Send the first request, and return it as it was accepted."""
        request = self._job.request
        try:
            return await self._send_with_files(request)
        except UpstreamError as error:
            if request.replay is None or self._exchanges.output_size or not _may_mean_expired(error.failure):
                raise
        await self._save({"request": self._job.record_of(request.replay)})
        return await self._send_with_files(request.replay)

    async def _send_with_files(self, request: Request) -> Request:
        linked = await with_large_files_uploaded(self._job, request, on_progress=self._note_upload)
        try:
            await self._send_with_retries(linked)
        except UpstreamError as error:
            if linked is request or self._exchanges.output_size or error.failure.status not in (403, 404):
                raise
            # The upstream may have dropped a file before its time.
            linked = await with_large_files_uploaded(self._job, request, afresh=True, on_progress=self._note_upload)
            await self._send_with_retries(linked)
        return linked

    async def _send_with_retries(self, request: Request) -> None:
        parcel = await asyncio.to_thread(self._encode, request)
        for retry in itertools.count(1):
            output_before = self._exchanges.output_size
            try:
                await self._send(request, parcel)
                return
            except UpstreamError as error:
                failure = error.failure
                # After output, or after a 5xx that may have started background work, a retry could be paid for twice.
                is_safe = (
                    failure.kind == Kind.RATE if request.is_background else self._exchanges.output_size == output_before
                )
                self.wait = wait_before(retry, failure) if is_safe else None
                if self.wait is None:
                    is_unknown = failure.kind == Kind.ADDRESS
                    raise UpstreamError(replace(failure, kind=request.if_unknown) if is_unknown else failure) from None
            try:
                await asyncio.sleep(self.wait.seconds_left)
            finally:
                self.wait = None

    async def _send(self, request: Request, parcel: Parcel) -> None:
        self._is_creating = request.is_background
        try:
            await self._exchanges.send(request, parcel)
        except UpstreamError as error:
            if error.failure.kind != Kind.CUT or not await self._fetch_the_rest():
                raise
        else:
            if request.is_streamed:
                await self._fetch_the_rest()
        finally:
            self._is_creating = False
            if self._is_interrupted and request.is_background:
                self.task.cancel()

    async def _fetch_the_rest(self) -> bool:
        """After a cut stream, the upstream may have finished what it stores. Return whether the reply is whole."""
        if (stored := self._fold.stored()) and stored.is_pending:
            with suppress(UpstreamError):
                await self._exchanges.fetch(stored)
            stored = self._fold.stored()
        return stored is not None and not stored.is_pending

    def _encode(self, request: Request) -> Parcel:
        holders = (holder for holder, _ in ADAPTERS[self._job.settings.protocol].media_in(request.body))
        body = encode_body(request.body, holders, lambda attachment_id: self._job.files[attachment_id].read())
        return Parcel(body, outline_of(request, self._job))

    def _note_upload(self, upload: Upload | None) -> None:
        self.upload = upload
        self._exchanges.on_change()


def _may_mean_expired(failure: Failure) -> bool:
    """No error for an expired id is documented. A refused request costs nothing, so a wrong guess does no harm."""
    return failure.status in (400, 403, 404) and failure.kind not in (Kind.KEY, Kind.BLOCKED, Kind.BROKEN_OUTPUT)
