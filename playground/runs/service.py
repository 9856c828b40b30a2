"""The runs of this process, and how views and sockets reach the process that has a run."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from contextvars import Context
from functools import partial

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from playground.core.layer import RECONNECT
from playground.core.live import layer, user_group
from playground.gemini.errors import Failure, Kind
from playground.gemini.protocols import ADAPTERS
from playground.gemini.reply import Status
from playground.runs import pace
from playground.runs.active import ActiveRun
from playground.runs.audiences import Audience
from playground.runs.badges import badge_push
from playground.runs.events import Progress
from playground.runs.jobs import Job, store_run
from playground.runs.journal import save_events
from playground.runs.leases import Heartbeat, beat_seconds, worker_group
from playground.runs.ledger.entries import close_abandoned
from playground.runs.media import ReplyMedia
from playground.runs.models import Purpose, Run, Turn
from playground.runs.recovery import recover_orphans
from playground.runs.stored_work import StoredWork, stored_work_of
from playground.runs.strays import Strays
from playground.runs.writer import Writer

logger = logging.getLogger(__name__)

SAVE_EVERY_SECONDS = 0.5
SHUTDOWN_SECONDS = 10


class Runner:
    def __init__(self, channel: str) -> None:
        self.channel = channel
        self.writer = Writer()
        self.takeovers: list[Callable[[], Awaitable[object]]] = [self._disown_strays, self.recover, self.close_books]
        """Beside other processes, each is called now and then to take up the work of those that are gone."""
        self._strays = Strays(channel)
        self._lately_gone: set[str] = set()
        self._loop = asyncio.get_running_loop()
        self._active: dict[int, ActiveRun] = {}
        self._saving = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def launch(self, run: Run, job: Job, progress: Progress, media: ReplyMedia) -> None:
        self._from_any_thread(self._begin, run, job, progress, media)

    def delete_upstream(self, works: list[StoredWork]) -> None:
        async def delete_all() -> None:
            for work in works:
                await work.delete()

        self._from_any_thread(lambda: self._keep(delete_all()))

    def announce(self, run: Run) -> None:
        message = badge_push(run)
        self._from_any_thread(lambda: self._keep(layer().group_send(user_group(run.user_id), message)))

    def _from_any_thread(self, call: Callable[..., object], *arguments: object) -> None:
        # In a request's context, a task would lose the database when the request ends.
        self._loop.call_soon_threadsafe(call, *arguments, context=Context())

    def _keep(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def see_through(self, run: Run, job: Job) -> Progress:
        """Carry out a run that has been stored for this runner, and return once its ending is saved."""
        protocol = job.settings.protocol
        task = self._begin(run, job, Progress(protocol), ReplyMedia(run, ADAPTERS[protocol]))
        active = self._active[run.pk]
        await asyncio.shield(task)
        return active.progress

    def active(self, run_ids: Iterable[int]) -> list[ActiveRun]:
        return [self._active[run_id] for run_id in run_ids if run_id in self._active]

    @property
    def has_interactive_runs(self) -> bool:
        return any(
            each.run.purpose != Purpose.EVALUATION and not each.run.is_background for each in self._active.values()
        )

    def _begin(self, run: Run, job: Job, progress: Progress, media: ReplyMedia) -> asyncio.Task[None]:
        active = self._active[run.pk] = ActiveRun(run, job, progress, media, self.writer, self.save_events)
        if run.stop_requested:
            active.end_early(Status.STOPPED)
        return self._keep(self._carry_out(active))

    async def _carry_out(self, active: ActiveRun) -> None:
        try:
            await active.carry_out()
        finally:
            # A run that has not closed, such as one left for the next start, must not lose its last events.
            if active.saved_event_count < len(active.progress.events):
                await self.save_events()
            del self._active[active.run.pk]
            active.let_go()

    async def keep_saving(self) -> None:
        while True:
            await asyncio.sleep(SAVE_EVERY_SECONDS)
            await self._save_events()

    async def save_events(self) -> None:
        # Stopping one run must not leave a write half accounted for.
        await asyncio.shield(self._save_events())

    async def _save_events(self) -> None:
        async with self._saving:
            unsaved = {
                run_id: (active.saved_event_count, events)
                for run_id, active in self._active.items()
                if (events := active.progress.events[active.saved_event_count :])
            }
            if unsaved and await self.writer.write(partial(save_events, self.channel, unsaved)):
                for run_id in unsaved.keys() & self._active.keys():
                    self._active[run_id].saved_event_count += len(unsaved[run_id][1])

    async def obey_signals(self) -> None:
        while True:
            signal = await layer().receive(self.channel)
            if signal == RECONNECT:
                continue
            active = self._active.get(signal["run"])
            if signal["type"] == "stop":
                if active:
                    active.end_early(Status.STOPPED)
            elif signal["type"] == "wake":
                if active:
                    active.wake()
            elif not (active and await active.broadcast.send_snapshot(Audience.from_key(signal["for"]), signal["to"])):
                await layer().send(signal["to"], {"type": "run.ended", "run": signal["run"]})

    async def _disown_strays(self) -> None:
        await self.writer.write(partial(self._strays.disown, list(self._active)))

    async def close_books(self) -> None:
        await self.writer.write(close_abandoned)

    async def recover(self) -> None:
        gone: set[str] = set()
        busy = list(self._active)
        await self.writer.write(lambda: gone.update(recover_orphans(self.channel, self.launch, busy)))
        # Twice, for a page that was just then starting to watch.
        for worker in gone | self._lately_gone:
            await layer().group_send(worker_group(worker), RECONNECT)
        self._lately_gone = gone

    async def keep_up_with_others(self, heartbeat: Heartbeat) -> None:
        while True:
            await asyncio.sleep(beat_seconds())
            for duty in [self._obey_the_database, *(self.takeovers if heartbeat.is_steady else [])]:
                try:
                    await duty()
                except Exception:
                    logger.exception("Work could not be taken over from other processes, and will be tried again")

    async def keep_settling_strays(self) -> None:
        """For a server that has the database to itself."""
        while True:
            await asyncio.sleep(settings.LEASE_SECONDS)
            await self._disown_strays()
            await self.recover()

    async def _obey_the_database(self) -> None:
        """A Stop may have been signalled while Redis was away, and a run taken while this process was paused."""
        rows: list[tuple[int, str]] = []
        news = Run.objects.filter(Q(stop_requested=True) | ~Q(worker=self.channel), pk__in=list(self._active))
        await self.writer.write(lambda: rows.extend(news.values_list("pk", "worker")))
        for run_id, worker in rows:
            for active in self.active([run_id]):
                if worker == self.channel:
                    active.end_early(Status.STOPPED)
                else:
                    active.give_up()

    async def interrupt_all(self) -> None:
        if pace.pause_seconds():
            # Words that have arrived may be waiting for their reply's pause to end.
            pace.watched.clear()
            await asyncio.sleep(pace.LONGEST_PAUSE_SECONDS)
        for active in self._active.values():
            active.end_early(Status.INTERRUPTED, Failure(Kind.SHUTDOWN))
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=SHUTDOWN_SECONDS)


_runner: Runner | None = None


@asynccontextmanager
async def serving(channel: str = "") -> AsyncIterator[Runner]:
    """Carry out runs for as long as the server is up."""
    global _runner
    runner = _runner = Runner(channel or await layer().new_channel())
    heartbeat = Heartbeat(runner.channel) if settings.IS_CLUSTERED else None
    if heartbeat:
        await heartbeat.start()
        watches = [heartbeat.keep_beating(), runner.keep_up_with_others(heartbeat)]
    else:
        await runner.close_books()
        await runner.recover()
        watches = [runner.keep_settling_strays()]
    duties = [asyncio.create_task(duty) for duty in (runner.keep_saving(), runner.obey_signals(), *watches)]
    try:
        yield runner
    finally:
        runner.takeovers.clear()
        await runner.interrupt_all()
        _runner = None
        for duty in duties:
            duty.cancel()
        await runner.writer.close()
        if heartbeat:
            await heartbeat.stop()


def start_run(job: Job, parent: Turn) -> Run:
    """Store a reply to `parent`, and start on it when the caller's transaction commits."""
    assert _runner, "Runs need the server's lifespan: use `serve` or `runserver`."
    run = store_run(job, parent, _runner.channel)
    job, protocol = job.within(run.output_allowance), job.settings.protocol
    transaction.on_commit(partial(_runner.launch, run, job, Progress(protocol), ReplyMedia(run, ADAPTERS[protocol])))
    return run


def stop_runs(runs: QuerySet[Run]) -> None:
    running = runs.filter(status=Status.RUNNING)
    running.update(stop_requested=True)
    for run_id, worker in running.values_list("pk", "worker"):
        async_to_sync(layer().send)(worker, {"type": "stop", "run": run_id})


async def wake_run(run_id: int, worker: str) -> None:
    """Have a background run fetch its result now."""
    await layer().send(worker, {"type": "wake", "run": run_id})


def announce(run: Run) -> None:
    """From any thread, tell the user's open pages how a run stands that none of them started."""
    if _runner:
        _runner.announce(run)


def delete_upstream(runs: QuerySet[Run]) -> None:
    """Call it in the transaction that deletes the runs. One that is still running sees to this itself as it ends."""
    if _runner and (works := stored_work_of(runs)):
        transaction.on_commit(partial(_runner.delete_upstream, works))


async def ask_for_snapshot(run_id: int, worker: str, audience: Audience, channel: str) -> None:
    """The channel gets the reply so far as a push or, if the run is over, a `run.ended` message."""
    await layer().send(worker, {"type": "watch", "run": run_id, "for": audience.key, "to": channel})
