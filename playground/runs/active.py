"""One run from its start to its saved end. It belongs to the server, whether or not anyone is watching."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from playground.core.layer import RECONNECT
from playground.core.live import layer, user_group
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Status
from playground.gemini.seam import Stored
from playground.runs.badges import badge_push
from playground.runs.broadcast import Broadcast
from playground.runs.calls import Calls
from playground.runs.closing import Closing, conclude, with_audio_gathered
from playground.runs.events import Progress
from playground.runs.exchanges import Exchanges
from playground.runs.jobs import Job
from playground.runs.leases import worker_group
from playground.runs.media import ReplyMedia
from playground.runs.models import Run
from playground.runs.retries import Wait
from playground.runs.scene import Activity, Scene
from playground.runs.stored_work import ANSWER_SECONDS, StoredWork, stored_work
from playground.runs.verdicts import verdicts_on
from playground.runs.writer import Writer
from playground.schemas.worker import warm_worker

logger = logging.getLogger(__name__)

SAVE_AGAIN_SECONDS = 2
SAVE_OVERDUE_SECONDS = 5
Ending = tuple[Status, Failure | None]


class ActiveRun:
    def __init__(
        self,
        run: Run,
        job: Job,
        progress: Progress,
        media: ReplyMedia,
        writer: Writer,
        save_events: Callable[[], Awaitable[None]],
    ) -> None:
        """`progress` has events already if the run is taken over from before a restart."""
        self.run, self.progress = run, progress
        self.saved_event_count = len(progress.events)
        self.broadcast = Broadcast(run.pk, self._scene)
        self._job, self._media, self._writer = job, media, writer
        self._exchanges = Exchanges(run, job, progress, media, self.broadcast.note_change, self.broadcast.pause_seconds)
        self._save_events = save_events
        self._calls = Calls(self._exchanges, self._save_changes)
        self._imposed_ending: Ending | None = None
        self._is_saved = self._is_unsaved = self._was_deleted = False
        if job.request.output.kind != "text" or job.settings.functions:
            warm_worker()

    def end_early(self, status: Status, failure: Failure | None = None) -> None:
        self._imposed_ending = self._imposed_ending or (status, failure)
        self._calls.interrupt()

    def give_up(self) -> None:
        """Another process has taken the run over."""
        self.run.was_taken_over = True
        self.end_early(Status.INTERRUPTED, Failure(Kind.SHUTDOWN))

    @property
    def wait(self) -> Wait | None:
        """The pause before a retry, if it is in one."""
        return self._calls.wait

    def wake(self) -> None:
        self._calls.follower.wake()

    def let_go(self) -> None:
        """These point back here. Left in place, they keep events and request bodies until a full collection."""
        self.broadcast.abandon()
        del self.broadcast, self._exchanges, self._calls.task, self._calls

    async def carry_out(self) -> None:
        status, failure = await self._ending()
        if self._job.relay:
            self._job.relay.on_end(status, failure)
        stored = self.progress.fold.stored()
        if self.run.is_background and stored and self._calls.task.cancelled():
            if status != Status.STOPPED or self.run.was_taken_over:
                # The server is stopping. The work goes on at the upstream, and another process takes it over.
                return
            status, failure = await self._cancel(stored)
        await self._close(status, failure)
        if self.run.was_taken_over:
            await layer().group_send(worker_group(self.run.worker), RECONNECT)
            return
        await self.broadcast.end()
        if not self.run.purpose:
            await layer().group_send(user_group(self.run.user_id), badge_push(self.run))
        if self._was_deleted:
            for work in self._stored_work():
                await work.delete()

    async def _cancel(self, stored: Stored) -> Ending:
        refusal = None if stored.is_settled else await self._exchanges.cancel(stored, ANSWER_SECONDS)
        # It may have finished just before. Either way, what it wrote and cost is kept.
        with suppress(UpstreamError):
            await self._exchanges.fetch(stored, ANSWER_SECONDS)
        if (fetched := self.progress.fold.stored()) and fetched.is_settled:
            return self._own_ending()
        return Status.STOPPED, refusal and replace(refusal, kind=Kind.NOT_CANCELLED)

    def _own_ending(self) -> Ending:
        """How the reply stands by what the upstream has said of it."""
        fold = self.progress.fold
        status, failure = fold.status(self._job.request.is_streamed), fold.reply.failure
        if status == Status.INTERRUPTED:
            return status, Failure(Kind.CUT)
        if status == Status.FAILED and not (failure or fold.reply.candidates):
            return status, Failure(Kind.EMPTY)
        return status, failure

    async def _ending(self) -> Ending:
        fold, task = self.progress.fold, self._calls.task
        await asyncio.wait([task])
        if self._imposed_ending and task.cancelled():
            return self._imposed_ending
        match task.exception():
            case None:
                return self._own_ending()
            case UpstreamError(failure=stated):
                # An upload's failure has passed through no exchange.
                failure = self._job.shareable(stated)
                was_cut = failure.kind == Kind.CUT or (failure.kind in (Kind.TIMEOUT, Kind.GONE) and fold.reply.size)
                if was_cut:
                    return Status.INTERRUPTED, failure
                return Status.BLOCKED if failure.kind == Kind.BLOCKED else Status.FAILED, failure
            case fault:
                logger.error("Run %s failed", self.run.pk, exc_info=fault)
                return Status.FAILED, Failure(Kind.INTERNAL)

    async def _close(self, status: Status, failure: Failure | None) -> None:
        self.run.total_ms = self._exchanges.elapsed_ms
        await self.broadcast.send_changes()
        if self._media.has_loose_audio:
            see_done = self._exchanges.patience.see_done
            self.progress = await see_done(with_audio_gathered, self.run, self.progress, self._media)
        self.progress.fold.conclude()
        self.run.verdicts = await verdicts_on(self._job, self.progress.fold.reply, status) or None
        conclude(self.run, self.progress, self._job.facts, status, failure)
        # The saved ending holds every event.
        self.saved_event_count = len(self.progress.events)
        closing = Closing(self.run, self.progress, self._job.facts)
        # A database that does not answer takes much longer to refuse than one that is full.
        overdue = asyncio.get_running_loop().call_later(SAVE_OVERDUE_SECONDS, self._say_unsaved)
        try:
            while (is_kept := await self._writer.save_ending(closing)) is None:
                self._say_unsaved()
                await asyncio.sleep(SAVE_AGAIN_SECONDS)
        finally:
            overdue.cancel()
        self._is_saved, self._is_unsaved, self._was_deleted = True, False, not is_kept

    def _say_unsaved(self) -> None:
        self._is_unsaved = True
        self.broadcast.note_change()

    async def _save_changes(self, changes: JsonObject) -> None:
        for name, value in changes.items():
            setattr(self.run, name, value)
        await self._save_events()
        await self._exchanges.patience.see_done(
            partial(Run.objects.filter(pk=self.run.pk, worker=self.run.worker).update, **changes)
        )

    def _stored_work(self) -> list[StoredWork]:
        job = self._exchanges.job
        return stored_work(job.settings.protocol, self.progress.upstream_ids, job.endpoint, job.is_trusted)

    def _scene(self) -> Scene:
        is_unsaved = self._is_unsaved or self._exchanges.patience.is_waiting
        return Scene(
            self.run,
            self.progress.fold.reply,
            self._media.files,
            # Watchers hear of the end only once it is saved.
            is_running=not self._is_saved,
            thinking_ms=self.progress.first_answer_ms,
            activity=Activity(self._calls.wait, self._calls.upload, self._calls.follower.watch, is_unsaved),
        )
