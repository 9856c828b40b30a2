"""The one thread through which runs write to the database, so that the event loop never waits for it."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.db import Error as DatabaseFault
from django.db import connection, transaction

from playground.runs.events import Event
from playground.runs.models import EventBatch, Run

logger = logging.getLogger(__name__)


class Writer:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="run-writer")

    async def write(self, change: Callable[[], object]) -> bool:
        """Apply a change after all earlier ones. Return whether the database took it."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, _attempt, change)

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


@transaction.atomic
def save_events(events_by_run: dict[int, list[Event]]) -> None:
    # A run is gone if its conversation was deleted meanwhile.
    run_ids = Run.objects.filter(pk__in=events_by_run).values_list("pk", flat=True)
    EventBatch.objects.bulk_create(EventBatch(run_id=run_id, events=events_by_run[run_id]) for run_id in run_ids)
