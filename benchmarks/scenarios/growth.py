"""What a reply ten times as long costs."""

from argparse import Namespace
from collections.abc import AsyncIterator

from benchmarks.driver.crowd import run_together, warm_up
from benchmarks.driver.script import Script
from benchmarks.driver.stage import new_stage
from benchmarks.figures import Figure

SHAPES = {"markdown": "Markdown", "code": "One code block", "json": "One JSON value"}
SHORT_CHUNKS, LONG_CHUNKS = 400, 4000
# Both lengths come at one rate, so a patch holds as many chunks in either.
RATE = 200
# Enough to lift the CPU time well above the system's 10 ms steps, and too few to load the server.
STREAMS = 10
MOST_GROWTH = 12


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    for shape, label in SHAPES.items():
        async with new_stage() as stage:
            await warm_up(stage, shape)
            short, long = [
                await run_together(stage, [Script(seed, chunks, rate=RATE, shape=shape) for seed in range(STREAMS)])
                for chunks in (SHORT_CHUNKS, LONG_CHUNKS)
            ]
        yield Figure(f"{label}: saved word for word", short.saved + long.saved, at_least=2 * STREAMS)
        for name, unit, before, after in (
            ("CPU", "ms", short.cpu_ms_each, long.cpu_ms_each),
            ("socket", "KB", short.socket_kb_each, long.socket_kb_each),
            ("stored", "KB", short.stored_kb_each, long.stored_kb_each),
        ):
            title = f"{label}: {name}, {before:.1f} to {after:.1f} {unit}"
            yield Figure(title, after / before, "times", at_most=MOST_GROWTH)
