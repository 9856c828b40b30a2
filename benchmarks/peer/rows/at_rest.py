"""Starting, and standing by.

A restart runs from launching the process, on data that exists and with its bytecode cached, to the first 200 for `/`.
Idle memory is the resident size of the server and its children, soon after a restart and one user's arrival.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from statistics import median

import aiohttp

from benchmarks.driver.processes import resident_bytes
from benchmarks.peer.contest import Contest
from benchmarks.peer.sides import Side
from benchmarks.peer.table import Line, less_is_better

RESTARTS = 3
SETTLING_SECONDS = 2


async def restart(contest: Contest) -> AsyncIterator[Line]:
    async def median_ms(side: Side) -> float:
        return median([await _restart_ms(side) for _ in range(contest.sized(RESTARTS))])

    yield less_is_better("Restart to first 200", *await contest.in_turn(median_ms), "ms", goal=6)


async def memory(contest: Contest) -> AsyncIterator[Line]:
    yield less_is_better("Idle memory", *await contest.in_turn(_idle_mib), "MiB", goal=6)


async def _restart_ms(side: Side) -> float:
    await asyncio.to_thread(side.server.stop)
    started = time.perf_counter()
    await asyncio.to_thread(side.server.start)
    async with aiohttp.request("GET", side.server.url, raise_for_status=True) as response:
        await response.read()
    return (time.perf_counter() - started) * 1000


async def _idle_mib(side: Side) -> float:
    await _restart_ms(side)
    async with side.users(1):
        await asyncio.sleep(SETTLING_SECONDS)
        return resident_bytes(side.server.process.pid) / 2**20
