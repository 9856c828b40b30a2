"""A reply has been paid for, so what it must store waits for a full disk or a stopped database to come back."""

import asyncio
import logging
from collections.abc import Callable
from typing import TypeVar

from channels.db import database_sync_to_async

from playground.core.outages import is_outage

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

TRY_AGAIN_SECONDS = 1


class Patience:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.is_waiting = False
        self._on_change = on_change

    async def see_done(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Call `work` on a thread, again and again while storage is out."""
        try:
            while True:
                try:
                    result: Result = await database_sync_to_async(work, thread_sensitive=False)(*arguments)
                    return result
                except Exception as fault:
                    if not is_outage(fault):
                        raise
                    if not self.is_waiting:
                        logger.exception("A run is waiting for storage")
                self._say(is_waiting=True)
                await asyncio.sleep(TRY_AGAIN_SECONDS)
        finally:
            self._say(is_waiting=False)

    def _say(self, is_waiting: bool) -> None:
        self.is_waiting = is_waiting
        self._on_change()
