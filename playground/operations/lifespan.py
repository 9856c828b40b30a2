"""What runs for as long as the server does."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from channels.db import database_sync_to_async
from django.conf import settings

from playground.connections.server_wide import sync_server_connections
from playground.conversations.trash import PURGE_EVERY_SECONDS, purge_some
from playground.core.outbound import close_clients
from playground.datasets.upload.waiting import PURGE_UPLOADS_EVERY_SECONDS, purge_uploads
from playground.evaluations.engine.deleting import PURGE_EVALUATIONS_EVERY_SECONDS, purge_evaluations
from playground.evaluations.engine.service import evaluating
from playground.gateway.purging import PURGE_CALLS_EVERY_SECONDS, purge_calls
from playground.operations.asgi_types import Receive, Scope, Send
from playground.operations.chores import repeating
from playground.runs.service import serving
from playground.sandbox import Sandbox
from playground.schemas.worker import stop_worker
from playground.search.indexing import INDEX_EVERY_SECONDS, index_some
from playground.webhooks.deliver.dispatcher import delivering
from playground.webhooks.sandbox_post import post_for_sandbox


@asynccontextmanager
async def services() -> AsyncIterator[None]:
    """They stop in the reverse of this order, so running replies are saved before their upstream goes away."""
    async with AsyncExitStack() as stack:
        stack.callback(stop_worker)
        stack.push_async_callback(close_clients)
        sandbox = Sandbox(key=secrets.token_urlsafe(24), folder=settings.DATA_DIR / "sandbox", post=post_for_sandbox)
        sandbox_url = await sandbox.start(port=0)
        stack.push_async_callback(sandbox.stop)
        await database_sync_to_async(sync_server_connections)(sandbox_url, sandbox.key)
        runner = await stack.enter_async_context(serving())
        await stack.enter_async_context(evaluating(runner))
        await stack.enter_async_context(repeating(purge_evaluations, PURGE_EVALUATIONS_EVERY_SECONDS))
        await stack.enter_async_context(delivering())
        await stack.enter_async_context(repeating(index_some, INDEX_EVERY_SECONDS))
        await stack.enter_async_context(repeating(purge_some, PURGE_EVERY_SECONDS))
        await stack.enter_async_context(repeating(purge_uploads, PURGE_UPLOADS_EVERY_SECONDS))
        await stack.enter_async_context(repeating(purge_calls, PURGE_CALLS_EVERY_SECONDS))
        yield


async def lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    async with services():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})
