"""One run from its start to its saved end. It belongs to the server, whether or not anyone is watching."""

import asyncio
import logging
from functools import partial

from playground.core.live import layer, push, user_group
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.reply import Status
from playground.runs.broadcast import Broadcast
from playground.runs.calls import Calls
from playground.runs.closing import conclude, save_ending
from playground.runs.jobs import Job
from playground.runs.models import Run
from playground.runs.scene import Scene
from playground.runs.writer import Writer
from playground.schemas.verdict import judge
from playground.schemas.worker import warm_worker

logger = logging.getLogger(__name__)

SAVE_AGAIN_SECONDS = 2
Ending = tuple[Status, Failure | None]


class ActiveRun:
    def __init__(self, run: Run, job: Job, writer: Writer) -> None:
        self._job, self._writer = job, writer
        self._imposed_ending: Ending | None = None
        self.run = run
        self.saved_event_count = 0
        self.broadcast = Broadcast(run.pk, self._scene)
        self.calls = Calls(run, job, self.broadcast.note_change)
        self._is_saved = self._is_unsaved = False
        self._calling = asyncio.create_task(self.calls.get_whole_answer())
        if job.request.output.kind != "text":
            warm_worker()

    def end_early(self, status: Status, failure: Failure | None = None) -> None:
        self._imposed_ending = self._imposed_ending or (status, failure)
        self._calling.cancel()

    async def carry_out(self) -> None:
        progress = self.calls.progress
        status, failure = await self._ending()
        self.run.total_ms = self.calls.elapsed_ms
        await self.broadcast.send_changes()
        if status in (Status.COMPLETE, Status.TRUNCATED):
            await self._judge()
        conclude(self.run, progress, self._job.facts, status, failure)
        # The saved ending holds every event.
        self.saved_event_count = len(progress.events)
        while not await self._writer.write(partial(save_ending, self.run, progress)):
            self._is_unsaved = True
            await self.broadcast.send_changes()
            await asyncio.sleep(SAVE_AGAIN_SECONDS)
        self._is_saved, self._is_unsaved = True, False
        await self.broadcast.end()
        await layer().group_send(user_group(self.run.user_id), push(ended=self.run.pk))

    async def _ending(self) -> Ending:
        fold = self.calls.progress.fold
        await asyncio.wait([self._calling])
        if self._imposed_ending and self._calling.cancelled():
            return self._imposed_ending
        match self._calling.exception():
            case None:
                status = fold.status(self._job.settings.stream)
                if status == Status.INTERRUPTED:
                    return status, Failure(Kind.CUT)
                return status, Failure(Kind.EMPTY) if status == Status.FAILED and not fold.reply.candidates else None
            case UpstreamError(failure=failure):
                was_cut = failure.kind == Kind.CUT or (failure.kind == Kind.TIMEOUT and fold.reply.size)
                if was_cut:
                    return Status.INTERRUPTED, failure
                return Status.BLOCKED if failure.kind == Kind.BLOCKED else Status.FAILED, failure
            case fault:
                logger.error("Run %s failed", self.run.pk, exc_info=fault)
                return Status.FAILED, Failure(Kind.INTERNAL)

    async def _judge(self) -> None:
        output = self._job.request.output
        if output.kind == "text":
            return
        self.run.verdicts = {}
        for candidate in self.calls.progress.fold.reply.in_order():
            if text := candidate.text():
                verdict = await judge(text, output.schema, output.dialect, bare_enum=output.kind == "enum")
                self.run.verdicts[str(candidate.index)] = verdict.to_json()

    def _scene(self) -> Scene:
        progress = self.calls.progress
        return Scene(
            self.run,
            progress.fold.reply,
            self.calls.files,
            # Watchers hear of the end only once it is saved.
            is_running=not self._is_saved,
            thinking_ms=progress.first_answer_ms,
            wait=self.calls.wait,
            is_unsaved=self._is_unsaved,
        )
