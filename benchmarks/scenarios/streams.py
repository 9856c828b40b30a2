"""Many standard replies at once."""

from argparse import Namespace
from collections.abc import AsyncIterator, Iterator
from itertools import accumulate

from benchmarks.driver.crowd import run_together, warm_up
from benchmarks.driver.screen import shown_at
from benchmarks.driver.script import Script
from benchmarks.driver.stage import new_stage
from benchmarks.figures import Figure, percentile

P95_DELAY_MS = 250


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    count = options.streams
    async with new_stage(options.processes) as stage:
        # The kernel picks the process for each connection, so it takes several replies to reach them all.
        for _ in range(4 * options.processes if options.processes else 1):
            await warm_up(stage)
        crowd = await run_together(stage, [Script(seed) for seed in range(1, count + 1)])
        stamps = [await stage.stamps(reply.script) for reply in crowd.replies]

    shown = [shown_at(reply) for reply in crowd.replies]
    delays = [
        [(at - written[index]) * 1000 for index, at in times.items()]
        for times, written in zip(shown, stamps, strict=True)
    ]
    all_delays = [delay for of_reply in delays for delay in of_reply]
    first_text = [(times[0] - reply.pressed_at) * 1000 for times, reply in zip(shown, crowd.replies, strict=True)]
    spans = [(times[0], written[-1]) for times, written in zip(shown, stamps, strict=True)]

    yield Figure("Replies streaming at once", _most_at_once(spans), at_least=count)
    yield Figure("Time that all were streaming", max(0, min(s[1] for s in spans) - max(s[0] for s in spans)), "s")
    yield Figure("Longest stream at the sandbox (8 s is on pace)", max(s[-1] - s[0] for s in stamps), "s")
    yield Figure("Replies saved word for word", crowd.saved, at_least=count)
    yield Figure("Gaps in patch numbers", sum(reply.gaps for reply in crowd.replies), at_most=0)
    yield Figure("Chunks timed", len(all_delays))
    yield Figure("Chunk delay, p50", percentile(all_delays, 50), "ms")
    yield Figure("Chunk delay, p95", percentile(all_delays, 95), "ms", at_most=P95_DELAY_MS)
    yield Figure("Chunk delay, max", max(all_delays), "ms")
    for figure in (
        *_spread("First chunk's delay", [of_reply[0] for of_reply in delays]),
        *_spread("Last chunk's delay", [of_reply[-1] for of_reply in delays]),
        *_spread("Run to first text", first_text),
    ):
        yield figure
    yield Figure("Server CPU per reply", crowd.cpu_ms_each, "ms")
    yield Figure("Socket payload per reply", crowd.socket_kb_each, "KB")
    yield Figure("Pushes per reply", sum(len(reply.pushes) for reply in crowd.replies) / count)


def _spread(name: str, milliseconds: list[float]) -> Iterator[Figure]:
    for percent in (50, 95):
        yield Figure(f"{name}, p{percent}", percentile(milliseconds, percent), "ms")


def _most_at_once(spans: list[tuple[float, float]]) -> int:
    changes = sorted(change for start, end in spans if start < end for change in ((start, 1), (end, -1)))
    return max(accumulate(step for _, step in changes), default=0)
