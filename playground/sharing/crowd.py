"""One answer for the many sockets of a process that ask the same thing at the same moment."""

import asyncio
from collections.abc import Callable, Hashable

from channels.db import database_sync_to_async

KEPT_SECONDS = 2

_answers: dict[Hashable, asyncio.Future[dict[str, str]]] = {}


async def shared_push(key: Hashable, draw: Callable[[], dict[str, str]]) -> dict[str, str]:
    """The key names all that the push depends on. Whoever asks has been authorised already."""
    if key not in _answers:
        answer = _answers[key] = asyncio.ensure_future(database_sync_to_async(draw, thread_sensitive=False)())
        answer.add_done_callback(lambda done: done.get_loop().call_later(KEPT_SECONDS, _answers.pop, key))
    # The first to ask may leave before the answer is ready.
    return await asyncio.shield(_answers[key])
