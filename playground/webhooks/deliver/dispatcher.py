"""The task that sends whatever is due, for as long as the server is up."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from typing import Any, TypeVar

from django.db import Error as DatabaseFault
from django.db import connection
from django.utils import timezone

from playground.core.live import layer, push, user_group
from playground.webhooks.deliver.alarm import queue_changed
from playground.webhooks.deliver.claiming import Slot, claim_due
from playground.webhooks.deliver.outcomes import record, release, release_orphans
from playground.webhooks.deliver.sending import Claim, attempt
from playground.webhooks.models import Attempt

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

SECONDS_AFTER_A_FAULT = 2
# Timers stand still while a laptop sleeps, and due times do not.
LONGEST_WAIT_SECONDS = 60


class Dispatcher:
    def __init__(self, worker: str = "") -> None:
        self._worker = worker
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()
        self._is_stopping = False
        # Its own thread, so that a long queue keeps no page and no run waiting for theirs.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="webhook-queue")
        self._sending: dict[Slot, tuple[Claim, asyncio.Task[Attempt]]] = {}

    def wake(self, **_signal: Any) -> None:
        """From any thread."""
        self._loop.call_soon_threadsafe(self._woken.set)

    async def take_over(self) -> None:
        """It also finds what a process queued and did not live to claim."""
        if not self._is_stopping:
            await self._in_database(release_orphans)
            self._woken.set()

    def stop(self) -> None:
        self._is_stopping = True
        self._woken.set()

    async def run(self) -> None:
        while not self._is_stopping:
            self._woken.clear()
            try:
                await self._record_finished()
                seconds = await self._start_due()
            except Exception:
                logger.exception("The queue of webhook deliveries could not be used, and will be tried again")
                seconds = SECONDS_AFTER_A_FAULT
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), seconds)
        await self._close()

    async def _record_finished(self) -> None:
        """An attempt keeps its slot until it is saved, so a database that is failing causes no repeats."""
        if finished := {slot: (claim, task.result()) for slot, (claim, task) in self._sending.items() if task.done()}:
            await self._in_database(record, finished.values())
            for slot in finished:
                del self._sending[slot]
            await _tell_owners(finished)

    async def _start_due(self) -> float | None:
        """Return how long to sleep, or None for until woken."""
        claims, next_due = await self._in_database(claim_due, list(self._sending), self._worker)
        for slot, claim in claims.items():
            task = asyncio.create_task(attempt(claim))
            task.add_done_callback(lambda _task: self._woken.set())
            self._sending[slot] = claim, task
        await _tell_owners(claims)
        return min((next_due - timezone.now()).total_seconds(), LONGEST_WAIT_SECONDS) if next_due else None

    async def _close(self) -> None:
        cut_short = [self._sending.pop(slot) for slot, (_, task) in list(self._sending.items()) if task.cancel()]
        await asyncio.gather(*(task for _, task in cut_short), return_exceptions=True)
        # What cannot be saved now is sent again once its claim runs out.
        with suppress(DatabaseFault):
            await self._record_finished()
            if cut_short:
                await self._in_database(release, [claim for claim, _ in cut_short])
        await self._in_database(lambda: connection.close())
        self._thread.shutdown()

    async def _in_database(self, work: Callable[..., Result], *arguments: object) -> Result:
        def reconnecting() -> Result:
            try:
                return work(*arguments)
            except DatabaseFault:
                connection.close()
                raise

        return await self._loop.run_in_executor(self._thread, reconnecting)


async def _tell_owners(slots: Iterable[Slot]) -> None:
    for owner_id in {slot.owner_id for slot in slots}:
        await layer().group_send(user_group(owner_id), push(deliveries=True))


@asynccontextmanager
async def delivering(worker: str = "") -> AsyncIterator[Dispatcher]:
    dispatcher = Dispatcher(worker)
    queue_changed.connect(dispatcher.wake)
    task = asyncio.create_task(dispatcher.run(), context=Context())
    try:
        yield dispatcher
    finally:
        queue_changed.disconnect(dispatcher.wake)
        dispatcher.stop()
        await task
