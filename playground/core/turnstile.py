"""Lets requests in a few at a time.

Each has a thread and a database connection. Hundreds at once would spend their time on opening those and on waiting for
each other's locks, and would keep the interpreter from the event loop, and so from every running reply.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

AT_ONCE = 3
# One that takes longer is waiting for something, such as an upload or an upstream, and gives up its place.
PLACE_SECONDS = 0.2
RUSH_REQUESTS = 8
RUSH_CHECK_SECONDS = 0.05
LONGEST_RUSH_SECONDS = 10

_waiting: set[object] = set()


class Turnstile:
    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self._application = application
        self._places = asyncio.Semaphore(AT_ONCE)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        _waiting.add(ticket := object())
        try:
            await self._places.acquire()
        finally:
            _waiting.remove(ticket)
        loop = asyncio.get_running_loop()
        given_up = loop.create_future()
        given_up.add_done_callback(lambda _: self._places.release())
        timer = loop.call_later(PLACE_SECONDS, given_up.cancel)
        try:
            await self._application(scope, receive, send)
        finally:
            timer.cancel()
            given_up.cancel()


async def let_a_rush_pass() -> None:
    """For work that can start a moment later, and that would slow the queue and be slowed by it."""
    for _ in range(round(LONGEST_RUSH_SECONDS / RUSH_CHECK_SECONDS)):
        if len(_waiting) < RUSH_REQUESTS:
            return
        await asyncio.sleep(RUSH_CHECK_SECONDS)
