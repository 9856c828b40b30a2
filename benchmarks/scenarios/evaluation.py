"""A large evaluation, with its page and the workbench in use meanwhile, and the server killed halfway."""

import asyncio
import time
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

from benchmarks.driver.screen import shown_at
from benchmarks.driver.script import Script
from benchmarks.driver.stage import Stage, new_stage
from benchmarks.driver.tab import Tab
from benchmarks.figures import Figure, percentile

USER = "evaluator"
CELLS_A_SECOND = 100
MOST_GROWTH_MB = 20
PAGE_MS = FIRST_TEXT_MS = 500
LOOK_EVERY_SECONDS = 0.2
USE_EVERY_SECONDS = 2
LONGEST_STALL_SECONDS = 30
_FINISHED = "FROM evaluations_cell WHERE state IN ('passed', 'failed', 'error')"


@dataclass
class Timings:
    seconds: float = 0
    cpu_seconds: float = 0
    cells: int = 0
    growth_mb: list[float] = field(default_factory=list)
    page_ms: list[float] = field(default_factory=list)
    first_text_ms: list[float] = field(default_factory=list)


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    total, timings = options.cells - options.cells % 2, Timings()
    async with new_stage() as stage:
        server = stage.server
        server.create_user(USER)
        code = f"from benchmarks.driver.evaluating import queue_evaluation as queue; queue({USER!r}, {total})"
        queued = server.manage("shell", "--no-imports", "-c", code)
        if queued.returncode:
            raise RuntimeError(f"The evaluation could not be queued:\n{queued.stderr}")
        page = f"/evaluations/{queued.stdout.strip()}/"
        await _follow(stage, page, total // 2, timings)
        server.kill()
        before = set(server.sql(f"SELECT id, run_id {_FINISHED}"))
        server.start()
        await _follow(stage, page, total, timings)
        repeated = before - set(server.sql(f"SELECT id, run_id {_FINISHED}"))
        [(judged,)] = server.sql(f"SELECT count(*) {_FINISHED} AND state != 'error'")
        runs = dict(server.sql("SELECT status, count(*) FROM runs_run WHERE purpose = 'evaluation' GROUP BY status"))
        stored_kb = stage.stored_bytes() / total / 1024

    yield Figure("Cells with a verdict", judged, at_least=total)
    yield Figure("Cells a second", timings.cells / timings.seconds, at_least=CELLS_A_SECOND)
    yield Figure("Server CPU per cell, pages and replies included", timings.cpu_seconds / timings.cells * 1000, "ms")
    yield Figure("Stored per cell", stored_kb, "KB")
    yield Figure("Memory growth in the later half of a stretch", max(timings.growth_mb), "MB", at_most=MOST_GROWTH_MB)
    yield Figure("Results page meanwhile, p50", percentile(timings.page_ms, 50), "ms", at_most=PAGE_MS)
    yield Figure("Results page meanwhile, max", max(timings.page_ms), "ms")
    yield Figure("Run to first text meanwhile, p50", percentile(timings.first_text_ms, 50), "ms", at_most=FIRST_TEXT_MS)
    yield Figure("Run to first text meanwhile, max", max(timings.first_text_ms), "ms")
    yield Figure("Cells finished at the kill", len(before), at_least=1, at_most=total - 1)
    yield Figure("Finished cells repeated", len(repeated), at_most=0)
    yield Figure("Answers bought twice", runs["complete"] - total, at_most=0)
    yield Figure("Calls cut by the kill", runs.get("interrupted", 0))


async def _follow(stage: Stage, page: str, goal: int, timings: Timings) -> None:
    """The stretch is timed from the first cell that is seen to finish."""
    first = await _more_than(stage, _finished(stage))
    started, cpu = time.monotonic(), stage.cpu_seconds()
    is_over, done, memory = asyncio.Event(), first, []
    using = asyncio.create_task(_use(stage, page, is_over, timings))
    while done < goal:
        done = await _more_than(stage, done)
        memory.append(stage.resident_bytes() / 2**20)
    timings.seconds += time.monotonic() - started
    timings.cpu_seconds += stage.cpu_seconds() - cpu
    timings.cells += done - first
    timings.growth_mb.append(memory[-1] - memory[len(memory) // 2])
    is_over.set()
    await using


def _finished(stage: Stage) -> int:
    return int(stage.server.sql(f"SELECT count(*) {_FINISHED}")[0][0])


async def _more_than(stage: Stage, count: int) -> int:
    async with asyncio.timeout(LONGEST_STALL_SECONDS):
        while True:
            await asyncio.sleep(LOOK_EVERY_SECONDS)
            if (done := _finished(stage)) > count:
                return done


async def _use(stage: Stage, page: str, is_over: asyncio.Event, timings: Timings) -> None:
    """As the evaluation's own user, whose runs at once it must not use up."""
    tab = Tab(stage.server.url, stage.server.cookies(USER))
    try:
        await tab.load("/")
        await tab.connect()
        while True:
            asked = time.monotonic()
            await tab.get(page)
            timings.page_ms.append((time.monotonic() - asked) * 1000)
            reply = await tab.run(Script(len(timings.page_ms), chunks=10))
            timings.first_text_ms.append((shown_at(reply)[0] - reply.pressed_at) * 1000)
            with suppress(TimeoutError):
                await asyncio.wait_for(is_over.wait(), USE_EVERY_SECONDS)
                return
    finally:
        await tab.close()
