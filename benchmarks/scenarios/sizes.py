"""Each feature at a usual size and at ten times that, while another user's reply streams."""

import asyncio
import random
import secrets
import subprocess
import time
from argparse import Namespace
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import closing, contextmanager

from benchmarks.driver import large_actions
from benchmarks.driver.large_actions import Actions, Actor
from benchmarks.driver.meter import Cost, Meter
from benchmarks.driver.script import Script
from benchmarks.driver.stage import Stage, new_stage, sandbox_process
from benchmarks.driver.watching import Watched
from benchmarks.figures import Figure
from tests.support.server import MANAGE, ROOT
from tests.support.upstream import fake_upstream
from tests.support.workbench import Workbench

FACTOR = 10
GROWTH_GOAL = 15
PAUSE_GOAL_MS = 250
# CPU time is counted in ticks of 10 ms, so a ratio to less than this says little.
LEAST_CPU_MS = 50
BYSTANDER = Script(seed=1, chunks=20_000, size=10, rate=20)
# Each job's usual size, and what that counts.
JOBS: dict[str, tuple[Callable[[Actor, int], Actions], int, str]] = {
    "conversation": (large_actions.conversation, 200, "turns"),
    "prompt": (large_actions.prompt, 20, "KB prompt"),
    "images": (large_actions.images, 2, "photos"),
    "table": (large_actions.table, 500, "table rows"),
    "dataset": (large_actions.dataset, 5000, "dataset rows"),
    "folder": (large_actions.folder, 200, "chats in a zip"),
    "collection": (large_actions.collection, 1000, "conversations"),
}
HEADINGS = ("Input", "Action", "Time, ms", "CPU, ms", "Growth", "Memory, MB", "Stored, MB", "Pause, ms", "Lock, ms")


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    key = secrets.token_hex(16)
    # The actor's sandbox is not the bystander's, which reading a large request would hold up.
    async with new_stage() as stage, sandbox_process(key) as spare_url:
        names = options.jobs or list(JOBS)
        users = {(name, size): f"{name}-{size}" for name in names for size in _sizes(name)}
        for username in users.values():
            stage.server.create_user(username, admin=True)
        if "collection" in names:
            _seed(stage, {users["collection", size]: size for size in _sizes("collection")})
        tab = await stage.open_tab()
        bystander = await tab.start(BYSTANDER)
        following = asyncio.create_task(tab.follow(bystander))
        try:
            pairs = await asyncio.to_thread(_compare, stage, bystander, users, spare_url, key)
        finally:
            following.cancel()
    print()
    yield Figure("Most growth in CPU for ten times the input", max(map(_growth, pairs)), "×", at_most=GROWTH_GOAL)
    pause = max(cost.pause_ms for pair in pairs for cost in pair)
    yield Figure("Longest pause in another's stream", pause, "ms", at_most=PAUSE_GOAL_MS)
    yield Figure("Longest hold of the write lock", max(cost.locked_ms for pair in pairs for cost in pair), "ms")


def _sizes(name: str) -> tuple[int, int]:
    return JOBS[name][1], JOBS[name][1] * FACTOR


def _seed(stage: Stage, counts: dict[str, int]) -> None:
    stage.server.stop()
    code = f"from benchmarks.driver.collection import add_collections; add_collections({counts!r})"
    command = [*MANAGE, "shell", "--no-imports", "--command", code]
    subprocess.run(command, cwd=ROOT, env=stage.server.environment, check=True)
    stage.server.start()


def _compare(
    stage: Stage, bystander: Watched, users: dict[tuple[str, int], str], spare_url: str, key: str
) -> list[tuple[Cost, Cost]]:
    """Prints a Markdown table as it goes."""
    while not bystander.pushes:
        time.sleep(0.05)
    meter, pairs = Meter(stage, bystander), []
    print(f"\n| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|")
    for name in dict.fromkeys(name for name, _size in users):
        (actions, _usual, unit), costs = JOBS[name], []
        for size in _sizes(name):
            with _actor(stage, users[name, size], spare_url, key) as actor:
                costs.append({label: meter.cost_of(action) for label, action in actions(actor, size)})
        heading = "{:,} → {:,} {}".format(*_sizes(name), unit)
        for label in costs[0]:
            pairs.append((costs[0][label], costs[1][label]))
            print(f"| {' | '.join([heading, label, *_cells(*pairs[-1])])} |", flush=True)
            heading = ""
    return pairs


@contextmanager
def _actor(stage: Stage, username: str, spare_url: str, key: str) -> Iterator[Actor]:
    bench = Workbench(stage.server, username)
    bench.http.timeout = 300
    with fake_upstream() as upstream, closing(bench.http):
        bench.connect_to(upstream.url).connect_to(spare_url, key, name="Spare")
        yield Actor(bench, upstream, random.Random(username))


def _growth(pair: tuple[Cost, Cost]) -> float:
    return max(pair[1].cpu_ms, LEAST_CPU_MS) / max(pair[0].cpu_ms, LEAST_CPU_MS)


def _cells(usual: Cost, large: Cost) -> list[str]:
    return [
        f"{usual.ms:,.0f} → {large.ms:,.0f}",
        f"{usual.cpu_ms:,.0f} → {large.cpu_ms:,.0f}",
        f"{_growth((usual, large)):.1f}×",
        f"{usual.memory_bytes / 1e6:.0f} → {large.memory_bytes / 1e6:.0f}",
        f"{usual.stored_bytes / 1e6:.1f} → {large.stored_bytes / 1e6:.1f}",
        f"{max(usual.pause_ms, large.pause_ms):,.0f}",
        f"{max(usual.locked_ms, large.locked_ms):,.0f}",
    ]
