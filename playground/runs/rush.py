"""When dozens of people press Run at once, accepting their prompts comes before calling the upstream.

Each of those requests has a thread that competes with the event loop. A stream started among them would stall, and
would hold them up too.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

RUSH_PROMPTS = 16
CHECK_SECONDS = 0.1
LONGEST_WAIT_SECONDS = 5

_being_accepted: set[object] = set()


@contextmanager
def accepting_prompt() -> Iterator[None]:
    _being_accepted.add(ticket := object())
    try:
        yield
    finally:
        _being_accepted.remove(ticket)


async def let_a_rush_pass() -> None:
    for _ in range(round(LONGEST_WAIT_SECONDS / CHECK_SECONDS)):
        if len(_being_accepted) < RUSH_PROMPTS:
            return
        await asyncio.sleep(CHECK_SECONDS)
