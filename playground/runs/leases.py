"""Which processes are alive. Each renews one row, and all work names the process that has it."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from math import inf
from time import monotonic

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.db.models import DateTimeField, Func, Q
from django.db.models.functions import Cast, Now

from playground.core.cluster.agreement import own_setup
from playground.runs.models import Lease

logger = logging.getLogger(__name__)

BEATS_IN_A_LEASE = 6


def beat_seconds() -> float:
    return float(settings.LEASE_SECONDS) / BEATS_IN_A_LEASE


def lease_end() -> Func:
    return Cast(Now() + timedelta(seconds=settings.LEASE_SECONDS), DateTimeField())


def orphaned() -> Q:
    """Rows whose `worker` is gone. A server that has the database to itself asks only as it starts, so all are."""
    if not settings.IS_CLUSTERED:
        return ~Q(pk=None)
    return ~Q(worker__in=Lease.objects.filter(expires_at__gt=Now()).values("worker"))


def worker_group(worker: str) -> str:
    """The sockets that watch any of its runs."""
    return f"worker.{worker}"


class Heartbeat:
    """It has its own thread and connection, so that no queue of requests or writes makes it late."""

    def __init__(self, worker: str) -> None:
        self._worker = worker
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="heartbeat")
        self._renewed_at = self._lapsed_at = -inf

    @property
    def is_steady(self) -> bool:
        """An outage of the database ends every lease. The first process back must give the others time to renew."""
        now, lease = monotonic(), float(settings.LEASE_SECONDS)
        return now - self._renewed_at < lease / 2 and now - self._lapsed_at > lease

    async def start(self) -> None:
        await self._in_thread(self._sign)
        self._renewed_at = monotonic()

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(beat_seconds())
            await self._in_thread(self._renew)

    async def stop(self) -> None:
        await self._in_thread(self._resign)
        self._thread.shutdown()

    async def _in_thread(self, work: Callable[[], None]) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def _sign(self) -> None:
        Lease.objects.filter(expires_at__lt=Now()).delete()
        Lease.objects.update_or_create(worker=self._worker, defaults={"expires_at": lease_end(), "setup": own_setup()})

    def _renew(self) -> None:
        try:
            held = Lease.objects.filter(worker=self._worker, expires_at__gt=Now())
            # The keys may have been rotated since.
            is_held = held.update(expires_at=lease_end(), setup=own_setup())
            if not is_held:
                self._sign()
        except (DatabaseFault, OSError) as fault:
            logger.error("This process could not renew its lease, and will try again: %s", fault)
            connection.close()
            return
        if not is_held or monotonic() - self._renewed_at > settings.LEASE_SECONDS / 2:
            self._lapsed_at = monotonic()
        self._renewed_at = monotonic()

    def _resign(self) -> None:
        try:
            Lease.objects.filter(worker=self._worker).delete()
        except DatabaseFault:
            logger.warning("This process could not give up its lease, so the others will wait for it to run out.")
        connection.close()
