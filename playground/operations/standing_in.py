"""The server's services without its pages, for a command that finds no server running."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

from django.core.management import CommandError

from playground.operations.claims import data_folder_lock
from playground.operations.lifespan import services


@contextmanager
def standing_in() -> Iterator[bool]:
    """Yields False, and does nothing, if a server has the data folder."""
    with ExitStack() as stack:
        try:
            stack.enter_context(data_folder_lock())
        except CommandError:
            is_free = False
        else:
            is_free = True
            stack.enter_context(_services_in_a_thread())
        yield is_free


@contextmanager
def _services_in_a_thread() -> Iterator[None]:
    ready: Future[None] = Future()
    is_over = threading.Event()

    async def serve() -> None:
        async with services():
            ready.set_result(None)
            await asyncio.to_thread(is_over.wait)

    with ThreadPoolExecutor(1, thread_name_prefix="services") as thread:
        serving = thread.submit(asyncio.run, serve())
        try:
            for first in wait([ready, serving], return_when=FIRST_COMPLETED).done:
                first.result()
            yield
        finally:
            is_over.set()
