import asyncio
import gc
import logging
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from types import FrameType

import uvicorn
from django.conf import settings
from django.db import connection

from playground.core import limits
from playground.operations.cli import OBJECTS_PER_COLLECTION

PING_SECONDS = 20
SECONDS_TO_FINISH_REQUESTS = 1
# The event loop waits this long for each busy thread whenever it wakes. Python's default is five times as long.
THREAD_TURN_SECONDS = 0.001


class Server(uvicorn.Server):
    """Uvicorn as the playground needs it. Calls `on_started` once requests are being answered."""

    def __init__(self, on_started: Callable[[], object]) -> None:
        config = uvicorn.Config(
            "playground.asgi:application",
            interface="asgi3",
            lifespan="on",
            ws="websockets-sansio",
            ws_max_size=limits.SOCKET_MESSAGE_BYTES,
            ws_ping_interval=PING_SECONDS,
            ws_ping_timeout=PING_SECONDS,
            ws_per_message_deflate=False,
            proxy_headers=bool(settings.TRUSTED_PROXIES),
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            # Longer than proxies and browsers keep an idle connection, so that they close it first.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=SECONDS_TO_FINISH_REQUESTS,
            log_config=None,
            access_log=False,
            server_header=False,
            workers=1,
        )
        super().__init__(config)
        self._on_started = on_started

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            # What is loaded by now stays for good, and need not be visited by each collection.
            gc.freeze()
            gc.set_threshold(OBJECTS_PER_COLLECTION)
            sys.setswitchinterval(THREAD_TURN_SECONDS)
            self._on_started()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn says in one line how many requests it cut short. A traceback for each would look like a crash.
        logging.getLogger("uvicorn.error").addFilter(
            lambda record: not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
        )
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn would take a second Ctrl+C as leave to skip the lifespan's end, which saves running replies."""
        self.should_exit = True


def serve_on(listener: socket.socket, host: str, on_started: Callable[[], object]) -> bool:
    """Serve until stopped. Return whether it started."""
    # Otherwise the first request would import every view, on the event loop.
    import_module(settings.ROOT_URLCONF)
    settings.HOST_NAMES.append(host)
    settings.LISTENING_URL = local_url(*listener.getsockname()[:2])
    server = Server(on_started)
    connection.close()
    server.run([listener])
    return server.started


def local_url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
