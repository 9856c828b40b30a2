"""Work that the server does now and then, off the event loop."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from channels.db import database_sync_to_async

logger = logging.getLogger(__name__)

FIRST_WAIT_SECONDS = 10
PAUSE_SECONDS = 0.1


@asynccontextmanager
async def repeating(step: Callable[[], bool], every_seconds: float) -> AsyncIterator[None]:
    """A step does a little, and returns whether there is more. Several processes may take it at once."""
    task = asyncio.create_task(_repeat(step, every_seconds))
    try:
        yield
    finally:
        task.cancel()


async def _repeat(step: Callable[[], bool], every_seconds: float) -> None:
    await asyncio.sleep(FIRST_WAIT_SECONDS)
    while True:
        has_more = False
        try:
            has_more = await database_sync_to_async(step, thread_sensitive=False)()
        except Exception:
            logger.exception("The chore %s failed", step.__name__)
        await asyncio.sleep(PAUSE_SECONDS if has_more else every_seconds)
