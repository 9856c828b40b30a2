"""The ASGI application. Django would spool each body to disk, and pin a thread for each stream."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from typing import Any

from channels.db import database_sync_to_async
from django.utils.translation import gettext as _

from playground.core import limits
from playground.core.body_limit import Receive, Send
from playground.core.outages import is_outage
from playground.gateway.serving.admission import Admitted, admit, authenticate
from playground.gateway.serving.caller import Caller
from playground.gateway.serving.calls import PREFIXES, Call, read_call
from playground.gateway.serving.errors import ApiError
from playground.gateway.serving.passage import Passage
from playground.runs.models import Run
from playground.runs.service import stop_runs

logger = logging.getLogger(__name__)

# A larger body is read only for a valid token, at the price of a second visit to a thread.
UNVOUCHED_BYTES = 256 * limits.KILOBYTE
# Storing a large request competes with the answer for the interpreter, so a quick answer goes first.
STORE_AFTER_SECONDS = 0.5

_authenticate = database_sync_to_async(authenticate, thread_sensitive=False)
_admit = database_sync_to_async(admit, thread_sensitive=False)
_stop_runs = database_sync_to_async(stop_runs, thread_sensitive=False)


class Api:
    """Answers under /v1beta/ and /v1/, and hands every other request on."""

    def __init__(self, others: Callable[..., Awaitable[None]]) -> None:
        self._others = others
        self._held_bytes = 0

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if not scope["path"].startswith(PREFIXES):
            await self._others(scope, receive, send)
            return
        caller = Caller(send)
        with ExitStack() as cleanup:
            cleanup.callback(caller.gone.set)
            try:
                call = read_call(scope)
                if (body := await self._read_body(call, receive, cleanup)) is None:
                    return
                passage = Passage(call, body, caller)
                admitted = await _admit(call, passage)
            except ApiError as error:
                await caller.refuse(error)
            except Exception as fault:
                logger.exception("An API call could not be started")
                await caller.refuse(_not_started(fault))
            else:
                await asyncio.gather(_relay(admitted, passage, caller, receive), _store(admitted, passage))

    async def _read_body(self, call: Call, receive: Receive, cleanup: ExitStack) -> bytes | None:
        """None if the caller has left. The body counts against the server's memory until `cleanup`."""
        _check_size(call.declared_bytes or 0)
        is_large = call.declared_bytes is None or call.declared_bytes > UNVOUCHED_BYTES
        if is_large:
            await _authenticate(call)
        chunks, size = [], 0

        def release() -> None:
            self._held_bytes -= size if is_large else 0

        cleanup.callback(release)
        while (message := await _next_piece(receive))["type"] == "http.request":
            chunks.append(message.get("body", b""))
            size += len(chunks[-1])
            self._held_bytes += len(chunks[-1]) if is_large else 0
            _check_size(size)
            if is_large and self._held_bytes > limits.API_BYTES_AT_ONCE:
                raise ApiError(503, _("The playground has too many large calls under way. Try again soon."), "BUSY")
            if not message.get("more_body"):
                return b"".join(chunks)
        return None


def _not_started(fault: Exception) -> ApiError:
    if is_outage(fault):
        message = _("The call could not be saved, so it was not sent: the playground's storage is unavailable.")
        return ApiError(503, message, "STORAGE_UNAVAILABLE")
    return ApiError(500, _("The playground could not start the call."), "INTERNAL")


async def _next_piece(receive: Receive) -> dict[str, Any]:
    try:
        async with asyncio.timeout(limits.API_SILENCE_SECONDS):
            return await receive()
    except TimeoutError:
        raise ApiError(408, _("The rest of the request did not arrive."), "BODY_INCOMPLETE") from None


def _check_size(size: int) -> None:
    if size > limits.API_BODY_BYTES:
        message = _("Request payload size exceeds the limit: %(limit)d bytes.") % {"limit": limits.API_BODY_BYTES}
        raise ApiError(413, message, "BODY_TOO_LARGE")


async def _relay(admitted: Admitted, passage: Passage, caller: Caller, receive: Receive) -> None:
    # After the body, the only message that can come is that the caller has hung up.
    waits = [asyncio.ensure_future(each) for each in (receive(), caller.gone.wait(), passage.ended.wait())]
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()
    if passage.ended.is_set():
        await passage.finish()
    else:
        caller.gone.set()
        await _stop_runs(Run.objects.filter(pk=admitted.run_id))


async def _store(admitted: Admitted, passage: Passage) -> None:
    if admitted.content or admitted.files:
        with suppress(TimeoutError):
            await asyncio.wait_for(passage.ended.wait(), STORE_AFTER_SECONDS)
        try:
            await database_sync_to_async(admitted.store_the_rest, thread_sensitive=False)()
        except Exception:
            logger.exception("The request of call %s could not be stored whole", admitted.run_id)
