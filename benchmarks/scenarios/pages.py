"""What one user waits for, and what the server needs at rest."""

import asyncio
import time
from argparse import Namespace
from collections.abc import AsyncIterator, Awaitable, Callable
from statistics import median

from playwright.async_api import Request, async_playwright

from benchmarks.driver.screen import shown_at
from benchmarks.driver.script import Script
from benchmarks.driver.stage import Stage, new_stage
from benchmarks.driver.tab import Tab
from benchmarks.figures import Figure
from tests.support.browser import chromium_on_path

REPEATS = 15
RESTARTS = 3
LONG_CONVERSATION_TURNS = 500


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    async with new_stage() as stage:
        yield Figure("Restart to first 200", median([await _restart_ms(stage) for _ in range(RESTARTS)]), "ms")
        yield Figure("Idle memory", stage.resident_bytes() / 2**20, "MiB")

        tab = await stage.open_tab()
        yield Figure("New page", await _median_ms(lambda: tab.get("/")), "ms")
        yield Figure("Draft save", await _median_ms(lambda: tab.post("/draft/", {"prompt": "A draft"})), "ms")
        waits = []
        for seed in range(REPEATS):
            await tab.load("/")
            waits.append(await _first_text_ms(tab, seed))
        yield Figure("Run to first text", median(waits), "ms")

        await tab.load("/")
        for seed in range(LONG_CONVERSATION_TURNS // 2):
            await tab.run(Script(seed, chunks=4, size=500, rate=0))
        turns = f"{LONG_CONVERSATION_TURNS} turns"
        yield Figure(f"Open a conversation of {turns}", await _median_ms(lambda: tab.get(tab.conversation_path)), "ms")
        waits = [await _first_text_ms(tab, seed) for seed in range(REPEATS)]
        yield Figure(f"Run to first text after {turns}", median(waits), "ms")

        sizes = await _first_page_sizes(stage)
        yield Figure("First page, cold cache", sum(sizes) / 1000, "KB")
        yield Figure("First page, requests", len(sizes))


async def _elapsed_ms(work: Awaitable[object]) -> float:
    started = time.perf_counter()
    await work
    return (time.perf_counter() - started) * 1000


async def _median_ms(request: Callable[[], Awaitable[object]]) -> float:
    return median([await _elapsed_ms(request()) for _ in range(REPEATS)])


async def _restart_ms(stage: Stage) -> float:
    def start_and_load() -> None:
        stage.server.start()
        client.get("/").raise_for_status()

    with stage.server.client(cookies=stage.new_user()) as client:
        stage.server.stop()
        return await _elapsed_ms(asyncio.to_thread(start_and_load))


async def _first_text_ms(tab: Tab, seed: int) -> float:
    """The sandbox is told to answer at once, so all of this wait counts as added by the playground."""
    watched = await tab.run(Script(seed, chunks=10))
    return (shown_at(watched)[0] - watched.pressed_at) * 1000


async def _first_page_sizes(stage: Stage) -> list[int]:
    """The bytes of each response, with its headers, as they cross the network."""
    url = stage.server.url
    requests: list[Request] = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium_on_path())
        page = await browser.new_page()
        cookies = stage.new_user()
        await page.context.add_cookies([{"name": name, "value": cookies[name], "url": url} for name in cookies])
        page.on("request", lambda request: requests.append(request))
        await page.goto(url, wait_until="networkidle")
        sizes = [await request.sizes() for request in requests]
    return [size["responseHeadersSize"] + size["responseBodySize"] for size in sizes]
