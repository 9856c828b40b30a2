"""Work that is stored until it has been done, so that a restart takes it up again."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from playground.sandbox.webhooks.shelf import Shelf

MAX_WAITING = 1_000

T = TypeVar("T")
logger = logging.getLogger(__name__)


class Agenda(Generic[T]):
    """Each item has a task of its own. The oldest make room for new ones."""

    def __init__(self, shelf: Shelf[T], work: Callable[[T], Awaitable[None]]) -> None:
        self._shelf = shelf
        self._work = work
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def __len__(self) -> int:
        return len(self._shelf.items)

    async def start(self) -> None:
        await self._shelf.open()
        for item_id, item in self._shelf.items.items():
            self._begin(item_id, item)

    async def adopt(self) -> None:
        for item_id, item in (await self._shelf.adopt()).items():
            if item_id not in self._tasks:
                self._begin(item_id, item)

    async def still_has(self, item_id: str) -> bool:
        """Another sandbox may have dropped it, or taken it over."""
        return await self._shelf.is_ours(item_id)

    async def stop(self) -> None:
        tasks, self._tasks = self._tasks.values(), {}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._shelf.settle()

    async def add(self, item_id: str, item: T) -> None:
        if item_id in self._shelf.items:
            return
        await asyncio.shield(self._store_and_begin(item_id, item))
        while len(self) > MAX_WAITING:
            await self.drop(next(iter(self._shelf.items)))

    async def drop(self, item_id: str) -> None:
        if task := self._tasks.pop(item_id, None):
            task.cancel()
        await self._shelf.remove(item_id)

    async def _store_and_begin(self, item_id: str, item: T) -> None:
        await self._shelf.put(item_id, item)
        if item_id in self._shelf.items and item_id not in self._tasks:
            self._begin(item_id, item)

    def _begin(self, item_id: str, item: T) -> None:
        self._tasks[item_id] = asyncio.create_task(self._finish(item_id, item), context=contextvars.Context())

    async def _finish(self, item_id: str, item: T) -> None:
        try:
            await self._work(item)
        except Exception:
            logger.exception("The sandbox gave up on %s", item_id)
        del self._tasks[item_id]
        if await self.still_has(item_id):
            await self._shelf.remove(item_id)
        self._shelf.items.pop(item_id, None)
