"""The sandbox that each process runs beside itself."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from channels.db import database_sync_to_async
from django.conf import settings
from django.utils.crypto import salted_hmac

from playground.connections.server_wide import sync_server_connections
from playground.core.outbound import stand_ins
from playground.operations.sandbox_share import DatabaseShare
from playground.sandbox import Sandbox
from playground.webhooks.sandbox_post import post_for_sandbox

# The connection is one row for all processes. In each, this name leads to its own sandbox.
SHARED_HOST = "sandbox.localhost"


@asynccontextmanager
async def simulating(worker: str) -> AsyncIterator[Sandbox]:
    if settings.IS_CLUSTERED:
        key = salted_hmac("sandbox", "", algorithm="sha256").hexdigest()[:32]
        sandbox = Sandbox(key, DatabaseShare(worker), post_for_sandbox)
    else:
        sandbox = Sandbox(secrets.token_urlsafe(24), settings.DATA_DIR / "sandbox", post_for_sandbox)
    url = await sandbox.start(port=0)
    try:
        if settings.IS_CLUSTERED:
            stand_ins[SHARED_HOST], url = url, f"http://{SHARED_HOST}"
        await database_sync_to_async(sync_server_connections)(url, sandbox.key)
        yield sandbox
    finally:
        await sandbox.stop()
