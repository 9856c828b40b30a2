"""Search, the list of conversations and the usage page, for a user with a long past."""

import asyncio
import subprocess
import time
from argparse import Namespace
from collections.abc import AsyncIterator
from statistics import median
from urllib.parse import urlencode

from benchmarks.driver.prose import CHINESE_PHRASE, COMMON_WORD, LONG_COMMON_WORD, RARE_WORD
from benchmarks.driver.stage import Stage, new_stage
from benchmarks.figures import Figure
from tests.support.server import MANAGE, ROOT

SIZES = (10_000, 100_000)
GOAL_MS = 100
REPEATS = 15
USERNAME = "historian"
QUERIES = {
    "a rare word": RARE_WORD,
    "a very common word": COMMON_WORD,
    "a very common long word": LONG_COMMON_WORD,
    "one letter": COMMON_WORD[0],
    "a common phrase": f'"of {COMMON_WORD}"',
    "Chinese": CHINESE_PHRASE,
    "one Chinese character": "的",
}
# Each page, and something that it must hold.
PAGES = {f"Search, {name}": (f"/search/?{urlencode({'q': query})}", "<mark>") for name, query in QUERIES.items()}
PAGES |= {"New page, with the list": ("/", "data-thread"), "Usage page": ("/usage/", "gemini-2.5-flash")}


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    async with new_stage() as stage:
        stage.server.create_user(USERNAME)
        stored = 0
        for size in SIZES:
            await asyncio.to_thread(_add_history, stage, size - stored)
            stored = size
            for name, (path, expected) in PAGES.items():
                waited = await asyncio.to_thread(_median_ms, stage, path, expected)
                goal = GOAL_MS if size == SIZES[-1] else float("inf")
                yield Figure(f"{name}, {size:,} turns", waited, "ms", at_most=goal)


def _add_history(stage: Stage, turns: int) -> None:
    """With the server stopped, as this holds the database's write lock throughout."""
    stage.server.stop()
    code = f"from benchmarks.driver.history import add_history; add_history({USERNAME!r}, {turns})"
    command = [*MANAGE, "shell", "--no-imports", "--command", code]
    subprocess.run(command, cwd=ROOT, env=stage.server.environment, check=True)
    stage.server.start()


def _median_ms(stage: Stage, path: str, expected: str) -> float:
    waits = []
    with stage.server.signed_in(USERNAME) as client:
        for _ in range(REPEATS):
            started = time.perf_counter()
            page = client.get(path).raise_for_status().text
            waits.append((time.perf_counter() - started) * 1000)
            if expected not in page:
                raise RuntimeError(f"{path} lacks {expected}.")
    return median(waits)
