"""Locks by name that hold across processes, for what has no row to lock."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from zlib import crc32

from django.core.cache import cache
from django.db import connection

LONGEST_TURN_SECONDS = 120
LOOK_EVERY_SECONDS = 0.05


def lock_number(name: str) -> int:
    return crc32(f"playground.{name}".encode())


def lock_until_commit(name: str) -> None:
    """On SQLite a transaction already has the whole database to itself."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock_number(name)])


@asynccontextmanager
async def taking_turns(name: str) -> AsyncIterator[None]:
    """For work that waits for an upstream, which no transaction may span."""
    while not await cache.aadd(f"turn:{name}", True, LONGEST_TURN_SECONDS):  # noqa: ASYNC110
        await asyncio.sleep(LOOK_EVERY_SECONDS)
    try:
        yield
    finally:
        await cache.adelete(f"turn:{name}")
