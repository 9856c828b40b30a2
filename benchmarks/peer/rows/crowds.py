"""Many users who each ask for the standard reply at the same moment, after one reply to warm up.

CPU is that of the server and its children, from the first prompt to the last reply's end. A side carries a crowd if no
reply fails, each is stored complete and word for word, and the p95 delay from the upstream's stamp of a chunk to its
arrival is under the limit. Each side climbs its ladder until it first fails.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field
from statistics import median

from benchmarks.driver.processes import cpu_seconds
from benchmarks.driver.script import Script
from benchmarks.figures import percentile
from benchmarks.peer.contest import Contest
from benchmarks.peer.sides import Side, Stored
from benchmarks.peer.table import Line, amount, by_ratio, less_is_better
from benchmarks.scenarios.streams import P95_DELAY_MS

CPU_CROWD = 50
PEER_LADDER = (25, 50, 75, 100)
OUR_LADDER = (150, 300, 450)
TIMES_AS_MANY = 6


@dataclass(frozen=True)
class Crowd:
    cpu_ms_each: float
    p95_delay_ms: float
    first_token_ms: float


@dataclass
class Climb:
    carried: dict[int, Crowd] = field(default_factory=dict)
    ending: str = "the top of its ladder"

    @property
    def best(self) -> int:
        return max(self.carried, default=0)

    def __str__(self) -> str:
        return f"{self.best} ({self.ending})"


async def cpu(contest: Contest) -> AsyncIterator[Line]:
    count = contest.sized(CPU_CROWD)
    await _restart_peer(contest)
    peer, ours = await contest.in_turn(lambda side: _run_together(side, count))
    measure = f"Server CPU per standard reply, {count} at once"
    yield less_is_better(measure, peer.cpu_ms_each, ours.cpu_ms_each, "ms", goal=5)


async def streams(contest: Contest) -> AsyncIterator[Line]:
    await _restart_peer(contest)
    peer = await _climb(contest.peer, map(contest.sized, PEER_LADDER))
    if not peer.best:
        raise RuntimeError(f"Open WebUI carried {peer}, so there is nothing to compare with.")
    target = TIMES_AS_MANY * peer.best
    ours = await _climb(contest.ours, sorted({*map(contest.sized, OUR_LADDER), target}))
    yield by_ratio("Most streams at once", str(peer), str(ours), ours.best / peer.best, TIMES_AS_MANY)
    if count := min(ours.best, target):
        peer_ms, our_ms = peer.carried[peer.best].first_token_ms, ours.carried[count].first_token_ms
        cells = f"{amount(peer_ms, 'ms')} at {peer.best}", f"{amount(our_ms, 'ms')} at {count}"
        yield by_ratio("Median first token under that load", *cells, peer_ms / our_ms, goal=1)


async def _restart_peer(contest: Contest) -> None:
    """A crowd can leave Open WebUI answering every later request with an error."""
    await asyncio.to_thread(contest.peer.server.stop)
    await asyncio.to_thread(contest.peer.server.start)


async def _climb(side: Side, ladder: Iterable[int]) -> Climb:
    climb = Climb()
    for count in ladder:
        try:
            crowd = await _run_together(side, count)
        except Exception as error:
            climb.ending = f"at {count}: {type(error).__name__} {error}"
            break
        if crowd.p95_delay_ms >= P95_DELAY_MS:
            climb.ending = f"at {count}: p95 delay {amount(crowd.p95_delay_ms, 'ms')}"
            break
        climb.carried[count] = crowd
    return climb


async def _run_together(side: Side, count: int) -> Crowd:
    scripts = [Script(seed) for seed in range(1, count + 1)]
    async with side.users(count) as users:
        await users[0].run(Script(seed=0, rate=2000))
        await users[0].start_over()
        cpu_before = cpu_seconds(side.server.process.pid)
        replies = await asyncio.gather(*(user.run(script) for user, script in zip(users, scripts, strict=True)))
        cpu_spent = cpu_seconds(side.server.process.pid) - cpu_before
        for user, script in zip(users, scripts, strict=True):
            if await user.last_reply() != Stored(script.text, "complete"):
                raise RuntimeError("A reply was not saved whole.")
    delays, waits = [], []
    for reply, script in zip(replies, scripts, strict=True):
        shown, written = reply.shown_at(), await side.stamps(script)
        delays += [at - written[index] for index, at in shown.items()]
        waits.append(shown[0] - reply.pressed_at)
    return Crowd(cpu_spent * 1000 / count, percentile(delays, 95) * 1000, median(waits) * 1000)
