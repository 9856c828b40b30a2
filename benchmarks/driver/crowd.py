"""Many users pressing Run at the same moment."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.driver.script import Script
from benchmarks.driver.stage import Stage
from benchmarks.driver.watching import Watched


@dataclass(frozen=True)
class Crowd:
    replies: list[Watched]
    saved: int
    """How many are stored complete, with exactly their script's text."""
    cpu_ms_each: float
    socket_kb_each: float
    stored_kb_each: float


async def run_together(stage: Stage, scripts: Sequence[Script]) -> Crowd:
    tabs = [await stage.open_tab() for _ in scripts]
    stored_before, cpu_before = stage.stored_bytes(), stage.cpu_seconds()
    replies = await asyncio.gather(*(tab.run(script) for tab, script in zip(tabs, scripts, strict=True)))
    cpu, stored = stage.cpu_seconds() - cpu_before, stage.stored_bytes() - stored_before
    saved = sum([await tab.has_saved(reply) for tab, reply in zip(tabs, replies, strict=True)])
    sent, count = sum(reply.socket_bytes for reply in replies), len(replies)
    return Crowd(replies, saved, cpu * 1000 / count, sent / 1000 / count, stored / 1000 / count)


async def warm_up(stage: Stage, shape: str = "markdown") -> None:
    """One quick reply, so that imports and templates that load on first use are not counted."""
    await run_together(stage, [Script(seed=0, rate=2000, shape=shape)])
