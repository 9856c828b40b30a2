"""The one thread through which runs write to the database, so that the event loop never waits for it."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import Error as DatabaseFault
from django.db import connection

from playground.runs.closing import Closing, save_endings
from playground.runs.models import Purpose

logger = logging.getLogger(__name__)

ENDINGS_AT_ONCE = 50
GATHER_SECONDS = 0.03


class Writer:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="run-writer")
        self._waiting: list[tuple[Closing, asyncio.Future[bool | None]]] = []
        self._is_urgent = asyncio.Event()
        self._closing: asyncio.Task[None] | None = None

    async def write(self, change: Callable[[], object]) -> bool:
        """Apply a change after all earlier ones. Return whether the database took it."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, _attempt, change)

    async def save_ending(self, ending: Closing) -> bool | None:
        """Return whether the run still exists, or None if the database did not take its ending."""
        saved: asyncio.Future[bool | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((ending, saved))
        if ending.run.purpose != Purpose.EVALUATION:
            self._is_urgent.set()
        if self._closing is None or self._closing.done():
            self._closing = asyncio.create_task(self._save_waiting())
        return await asyncio.shield(saved)

    async def _save_waiting(self) -> None:
        """Endings that wait together share a transaction. Those that nobody watches wait a moment for company."""
        while self._waiting:
            with suppress(TimeoutError):
                async with asyncio.timeout(GATHER_SECONDS):
                    await self._is_urgent.wait()
            batch, self._waiting = self._waiting[:ENDINGS_AT_ONCE], self._waiting[ENDINGS_AT_ONCE:]
            if not self._waiting:
                self._is_urgent.clear()
            await self._save_together(batch)

    async def _save_together(self, batch: list[tuple[Closing, asyncio.Future[bool | None]]]) -> None:
        kept: set[int] = set()
        try:
            is_taken = await self.write(lambda: kept.update(save_endings([ending for ending, _ in batch])))
        except Exception as fault:
            if len(batch) == 1:
                batch[0][1].set_exception(fault)
                return
            is_taken = False
        if is_taken or len(batch) == 1:
            for ending, saved in batch:
                saved.set_result(ending.run.pk in kept if is_taken else None)
        else:
            # One run that cannot be saved must not keep the others unsaved.
            for each in batch:
                await self._save_together([each])

    async def close(self) -> None:
        await self.write(lambda: connection.close())
        self._thread.shutdown()


def _attempt(change: Callable[[], object]) -> bool:
    try:
        change()
    except DatabaseFault as fault:
        logger.error("A run could not be saved and will be tried again: %s", fault)
        connection.close()
        return False
    return True
