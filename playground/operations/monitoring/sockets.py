"""Counting open sockets. Each process counts its own, and leaves the figure in the cache for the others."""

import os
import socket

from django.core.cache import cache

from playground.operations.asgi_types import Application, Receive, Scope, Send

REPORT_EVERY_SECONDS = 10
_PROCESSES = "metrics.processes"


class CountedSockets:
    open_now = 0

    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        CountedSockets.open_now += 1
        try:
            await self.application(scope, receive, send)
        finally:
            CountedSockets.open_now -= 1


def report_sockets() -> bool:
    sockets_by_process()
    return False


def sockets_by_process() -> list[int]:
    """A dead process's figure expires. One whose name is lost to another's write adds it again the next time."""
    own = f"metrics.sockets.{socket.gethostname()}.{os.getpid()}"
    cache.set(own, CountedSockets.open_now, timeout=3 * REPORT_EVERY_SECONDS)
    listed = cache.get(_PROCESSES, set())
    counts = cache.get_many({own, *listed})
    if counts.keys() != listed:
        cache.set(_PROCESSES, set(counts), timeout=None)
    return list(counts.values())
