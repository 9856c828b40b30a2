"""What headless Chromium fetches and does, for a user who is signed in.

A page is **usable** at the first frame in which its own scripts have run (DOMContentLoaded) and the prompt box is
visible. A conversation is **open** at the first usable frame that also holds the end of its last reply. Both count from
the start of navigation. The first page's bytes are all its responses, compressed and with headers, until the network
has been quiet for a second. The main thread's load is its tasks' CPU time, as a share of the time from sending to the
reply's end. Each median follows one load to warm up.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from statistics import median

from playwright.async_api import Browser, Page, Request, async_playwright

from benchmarks.driver.script import Script
from benchmarks.peer.contest import Contest
from benchmarks.peer.sides import Side, User
from benchmarks.peer.table import Line, amount, by_ratio, less_is_better
from tests.support.browser import chromium_on_path

COLD_LOADS = 3
OPENINGS = 5
MESSAGES = 500
LONG_REPLY_CHUNKS = 2000
PATIENCE_SECONDS = 240

_ONLY_LOOPBACK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
_NOTE_WHEN_READY = """([composer, reply, ending]) => {
  const isReady = () => document.querySelector(composer)?.checkVisibility()
    && (!ending || [...document.querySelectorAll(reply)].at(-1)?.textContent.includes(ending));
  window.readyAt = new Promise((resolve) => {
    const look = () => requestAnimationFrame(() => (isReady() ? resolve(performance.now()) : look()));
    addEventListener("DOMContentLoaded", look);
  });
}"""


async def first_page(contest: Contest) -> AsyncIterator[Line]:
    async def medians(side: Side) -> list[float]:
        async with _browser() as browser, side.users(1) as [user]:
            loads = [await _cold_load(browser, side, user) for _ in range(1 + contest.sized(COLD_LOADS))]
        return [median(values) for values in zip(*loads[1:], strict=True)]

    peer, ours = await contest.in_turn(medians)
    peer_cell, our_cell = (f"{amount(size / 1000, 'KB')} in {count:g} requests" for size, count, _ in (peer, ours))
    yield by_ratio("First page, cold cache", peer_cell, our_cell, peer[0] / ours[0], goal=20)
    yield less_is_better("First page, usable after", peer[2], ours[2], "ms", goal=4)


async def open_long(contest: Contest) -> AsyncIterator[Line]:
    scripts = [Script(seed, chunks=4, size=500, rate=0) for seed in range(contest.sized(MESSAGES) // 2)]

    async def median_ms(side: Side) -> float:
        async with _browser() as browser, side.users(1) as [user]:
            await user.add_history(scripts)
            page = await _new_page(browser, side, user, ending=_ending_of(scripts[-1]))
            times = [await _ready_ms(page, user.conversation_path) for _ in range(1 + contest.sized(OPENINGS))]
        return median(times[1:])

    measure = f"Open a {len(scripts) * 2}-message conversation by URL"
    yield less_is_better(measure, *await contest.in_turn(median_ms), "ms", goal=3)


async def main_thread(contest: Contest) -> AsyncIterator[Line]:
    script = Script(seed=40, chunks=contest.sized(LONG_REPLY_CHUNKS))

    async def busy_percent(side: Side) -> float:
        async with _browser() as browser, side.users(1) as [user]:
            return await _busy_percent(await _new_page(browser, side, user), side, script)

    measure = f"Browser main thread busy while a {len(script.text) / 1000:g} KB reply streams"
    yield less_is_better(measure, *await contest.in_turn(busy_percent), "%", goal=8)


@asynccontextmanager
async def _browser() -> AsyncIterator[Browser]:
    async with async_playwright() as playwright, asyncio.timeout(PATIENCE_SECONDS):
        yield await playwright.chromium.launch(executable_path=chromium_on_path(), args=_ONLY_LOOPBACK)


async def _new_page(browser: Browser, side: Side, user: User, ending: str = "") -> Page:
    """With an empty cache."""
    context = await browser.new_context(base_url=side.server.url, viewport={"width": 1440, "height": 900})
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    await user.sign_in(context)
    arguments = json.dumps([side.controls.composer, side.controls.reply, ending])
    await context.add_init_script(f"({_NOTE_WHEN_READY})({arguments})")
    return await context.new_page()


async def _ready_ms(page: Page, path: str) -> float:
    await page.goto("about:blank")
    await page.goto(path, wait_until="commit")
    return float(await page.evaluate("window.readyAt"))


async def _cold_load(browser: Browser, side: Side, user: User) -> tuple[float, float, float]:
    """Bytes, requests, and milliseconds until the page is usable."""
    page = await _new_page(browser, side, user)
    requests: list[Request] = []
    page.on("requestfinished", lambda request: requests.append(request))
    usable_ms, count = await _ready_ms(page, "/"), -1
    while count < len(requests):
        count = len(requests)
        await asyncio.sleep(1)
    sizes = await asyncio.gather(*(request.sizes() for request in requests))
    await page.context.close()
    return sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes), count, usable_ms


async def _busy_percent(page: Page, side: Side, script: Script) -> float:
    async def task_seconds() -> float:
        metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))

    await _ready_ms(page, "/")
    await page.fill(side.controls.composer, script.fields["prompt"])
    await asyncio.sleep(1)
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    before, started = await task_seconds(), time.perf_counter()
    await page.keyboard.press(side.controls.send_key)
    # Looking for the end is work for the main thread, so it starts only when the end is due.
    await asyncio.sleep(script.chunks / script.rate)
    await page.wait_for_selector(side.controls.ended_reply, state="attached")
    percent = (await task_seconds() - before) / (time.perf_counter() - started) * 100
    if _ending_of(script) not in (await page.locator(side.controls.reply).last.text_content() or ""):
        raise RuntimeError("The page does not show the end of the reply.")
    return percent


def _ending_of(script: Script) -> str:
    return script.text.splitlines()[-1].rstrip(" .")
