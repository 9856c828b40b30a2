"""What one user waits for. Starting, memory and the browser are in the comparison with Open WebUI."""

import time
from argparse import Namespace
from collections.abc import AsyncIterator, Awaitable, Callable
from statistics import median

from benchmarks.driver.screen import shown_at
from benchmarks.driver.script import Script
from benchmarks.driver.stage import new_stage
from benchmarks.driver.tab import Tab
from benchmarks.figures import Figure

REPEATS = 15
LONG_CONVERSATION_TURNS = 500


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    async with new_stage() as stage:
        tab = await stage.open_tab()
        yield Figure("New page", await _median_ms(lambda: tab.get("/")), "ms")
        yield Figure("Draft save", await _median_ms(lambda: tab.post("/draft/", {"prompt": "A draft"})), "ms")

        await tab.load("/")
        for seed in range(LONG_CONVERSATION_TURNS // 2):
            await tab.run(Script(seed, chunks=4, size=500, rate=0))
        waits = [await _first_text_ms(tab, seed) for seed in range(REPEATS)]
        yield Figure(f"Run to first text after {LONG_CONVERSATION_TURNS} turns", median(waits), "ms")


async def _elapsed_ms(work: Awaitable[object]) -> float:
    started = time.perf_counter()
    await work
    return (time.perf_counter() - started) * 1000


async def _median_ms(request: Callable[[], Awaitable[object]]) -> float:
    return median([await _elapsed_ms(request()) for _ in range(REPEATS)])


async def _first_text_ms(tab: Tab, seed: int) -> float:
    """The sandbox is told to answer at once, so all of this wait counts as added by the playground."""
    watched = await tab.run(Script(seed, chunks=10))
    return (shown_at(watched)[0] - watched.pressed_at) * 1000
