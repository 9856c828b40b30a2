"""What runs for as long as the server does."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from django.conf import settings

from playground.conversations.trash import PURGE_EVERY_SECONDS, purge_some
from playground.core.live import layer
from playground.core.outbound import close_clients
from playground.datasets.upload.waiting import PURGE_UPLOADS_EVERY_SECONDS, purge_uploads
from playground.evaluations.engine.deleting import PURGE_EVALUATIONS_EVERY_SECONDS, purge_evaluations
from playground.evaluations.engine.service import evaluating
from playground.gateway.purging import PURGE_CALLS_EVERY_SECONDS, purge_calls
from playground.operations.asgi_types import Receive, Scope, Send
from playground.operations.chores import repeating
from playground.operations.deleting.accounts import FINISH_ERASURES_EVERY_SECONDS, finish_erasures
from playground.operations.deleting.sweeping import SWEEP_EVERY_SECONDS, sweep_as_a_chore
from playground.operations.monitoring.sockets import REPORT_EVERY_SECONDS, report_sockets
from playground.operations.sandboxing import simulating
from playground.runs.service import serving
from playground.schemas.worker import stop_worker
from playground.search.indexing import INDEX_EVERY_SECONDS, index_some
from playground.webhooks.deliver.dispatcher import delivering


@asynccontextmanager
async def services() -> AsyncIterator[None]:
    """They stop in the reverse of this order, so running replies are saved before their upstream goes away."""
    async with AsyncExitStack() as stack:
        stack.callback(stop_worker)
        stack.push_async_callback(close_clients)
        worker = await layer().new_channel()
        sandbox = await stack.enter_async_context(simulating(worker))
        runner = await stack.enter_async_context(serving(worker))
        await stack.enter_async_context(evaluating(runner))
        await stack.enter_async_context(repeating(purge_evaluations, PURGE_EVALUATIONS_EVERY_SECONDS))
        dispatcher = await stack.enter_async_context(delivering(worker))
        runner.takeovers += [dispatcher.take_over, sandbox.catch_up]
        await stack.enter_async_context(repeating(index_some, INDEX_EVERY_SECONDS))
        await stack.enter_async_context(repeating(purge_some, PURGE_EVERY_SECONDS))
        await stack.enter_async_context(repeating(purge_uploads, PURGE_UPLOADS_EVERY_SECONDS))
        await stack.enter_async_context(repeating(purge_calls, PURGE_CALLS_EVERY_SECONDS))
        await stack.enter_async_context(repeating(finish_erasures, FINISH_ERASURES_EVERY_SECONDS))
        await stack.enter_async_context(repeating(sweep_as_a_chore, SWEEP_EVERY_SECONDS))
        if settings.METRICS_TOKEN:
            await stack.enter_async_context(repeating(report_sockets, REPORT_EVERY_SECONDS))
        yield


async def lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    async with services():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})
