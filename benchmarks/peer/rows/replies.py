"""One reply: how soon it starts, what a teammate is sent, and what a crash leaves of it.

The time before the first token runs from sending a new conversation's prompt to the first text on the socket. The
upstream answers at once, so all of it counts as added. A teammate's payload is counted before any compression.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from statistics import median

from benchmarks.driver.script import Script
from benchmarks.peer.contest import Contest
from benchmarks.peer.sides import Side
from benchmarks.peer.table import Line, judged, less_is_better

WARM_UPS = 3
REPEATS = 20
GOALS_BY_CHUNKS = {400: 5, 4000: 50}
KILL_AFTER_SECONDS = 4
MOST_SECONDS_LOST = 1


async def first_token(contest: Contest) -> AsyncIterator[Line]:
    async def median_ms(side: Side) -> float:
        waits = []
        async with side.users(1) as [user]:
            for seed in range(WARM_UPS + contest.sized(REPEATS)):
                await user.start_over()
                reply = await user.run(Script(seed, chunks=10))
                waits.append(reply.shown_at()[0] - reply.pressed_at)
        return median(waits[WARM_UPS:]) * 1000

    yield less_is_better("Time added before the first token", *await contest.in_turn(median_ms), "ms", goal=2)


async def teammate(contest: Contest) -> AsyncIterator[Line]:
    """Nothing is timed here, so all four replies run at once."""
    scripts = [Script(seed=chunks, chunks=contest.sized(chunks)) for chunks in GOALS_BY_CHUNKS]
    async with asyncio.TaskGroup() as group:
        sides = (contest.peer, contest.ours)
        sizes = [[group.create_task(side.teammate_bytes(script)) for side in sides] for script in scripts]
    for script, (peer, ours), goal in zip(scripts, sizes, GOALS_BY_CHUNKS.values(), strict=True):
        measure = f"Payload to a watching teammate, {len(script.text) / 1000:g} KB reply"
        yield less_is_better(measure, peer.result() / 1000, ours.result() / 1000, "KB", goal)


async def kill(contest: Contest) -> AsyncIterator[Line]:
    (peer, _), (ours, is_met) = await contest.in_turn(_left_after_kill)
    goal = f"all but {MOST_SECONDS_LOST} s, interrupted"
    yield judged("Left of a reply after `kill -9`", peer, ours, "", goal, is_met)


async def _left_after_kill(side: Side) -> tuple[str, bool]:
    script = Script(seed=9)
    async with side.users(1) as [user]:
        await user.run(Script(seed=0, chunks=5))
        running = asyncio.create_task(user.run(script))
        await asyncio.sleep(KILL_AFTER_SECONDS)
        running.cancel()
        killed_at = time.time()
        side.server.kill()
        await asyncio.to_thread(side.server.start)
        stored = await user.last_reply()
    sent = sum(stamp <= killed_at for stamp in await side.stamps(script)) / script.rate
    left = len(stored.text) / script.size / script.rate
    is_met = script.text.startswith(stored.text) and sent - left <= MOST_SECONDS_LOST and stored.status == "interrupted"
    return f"{left:.1f} of {sent:.1f} s, {stored.status}", is_met
