"""What runs for as long as the server does."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from playground.operations.asgi_types import Receive, Scope, Send


@asynccontextmanager
async def services() -> AsyncIterator[None]:
    async with AsyncExitStack():
        yield


async def lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    async with services():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})
