"""generateContent, streamGenerateContent and countTokens: pacing, and the failures that were asked for."""

import asyncio
import contextlib
import json
import time
from collections.abc import Callable
from typing import Any, TypeVar

from aiohttp import web

from playground.sandbox.catalog import Model, find_model
from playground.sandbox.errors import Refusal
from playground.sandbox.files.store import FILES
from playground.sandbox.generate.plan import Plan, count_request, plan_response
from playground.sandbox.generate.writing import ResponseWriter, encode
from playground.sandbox.memory import Attempts, Stamps
from playground.sandbox.mishaps import Mishap, mishap_for
from playground.sandbox.pacing import Pace

T = TypeVar("T")


class GenerateViews:
    def __init__(self, attempts: Attempts, stamps: Stamps) -> None:
        self.attempts = attempts
        self.stamps = stamps

    async def count_tokens(self, request: web.Request) -> web.Response:
        _model(request, "countTokens")
        return web.json_response(await _off_loop(count_request, await request.read()))

    async def unary(self, request: web.Request) -> web.Response:
        plan, pace, mishap = await self._begin(request, streamed=False)
        await pace.wait_for(min(mishap.after, _chunks(plan)) if mishap else _chunks(plan))
        if mishap and mishap.error:
            raise mishap.error
        body = await _off_loop(lambda: encode(ResponseWriter(plan).whole()))
        if not mishap:
            return web.Response(body=body, content_type="application/json")
        # One body has no chunks to stop between, so a cut drops the connection halfway through it.
        response = web.Response(
            body=body[: len(body) // 2], content_type="application/json", headers={"Content-Length": str(len(body))}
        )
        response.force_close()
        return response

    async def stream(self, request: web.Request) -> web.StreamResponse:
        is_sse = request.query.get("alt") == "sse"
        plan, pace, mishap = await self._begin(request, streamed=True)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream" if is_sse else "application/json"})
        await pace.wait_for(0)
        # A client that leaves midway is no fault: it is how Stop works.
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            await self._send_events(response, plan, pace, mishap, is_sse)
        return response

    async def _begin(self, request: web.Request, streamed: bool) -> tuple[Plan, Pace, Mishap | None]:
        model = _model(request, "generateContent")
        plan = await _off_loop(plan_response, await request.read(), model, streamed, request.app[FILES])
        mishap = await mishap_for(plan.question, plan.fingerprint, self.attempts)
        return plan, Pace.starting_now(plan.question, _chunks(plan)), mishap

    async def _send_events(
        self, response: web.StreamResponse, plan: Plan, pace: Pace, mishap: Mishap | None, is_sse: bool
    ) -> None:
        """Without `alt=sse`, the events are the elements of one JSON array."""
        each, last = ("data: {}\r\n\r\n",) * 2 if is_sse else ("{},\r\n", "{}]")
        if not is_sse:
            await response.write(b"[")
        question = plan.question
        times = self.stamps.open(question.seed, _chunks(plan)) if question.directive.stamp else None
        writer = ResponseWriter(plan)
        answered = 0
        for index, (is_answer, event) in enumerate(writer.events()):
            if mishap and is_answer and answered == mishap.after:
                break
            await pace.wait_for(index)
            if is_answer:
                answered += 1
                if times is not None:
                    times.append(time.time())
            await response.write(encode(each.format(event)))
        if not mishap:
            await response.write(encode(last.format(writer.last_event())))
        elif mishap.error:
            # Google sends an error after HTTP 200 as bare JSON over several lines.
            await response.write(encode(json.dumps(mishap.error.body(), indent=2) + ("\n" if is_sse else "]")))


def _model(request: web.Request, method: str) -> Model:
    return find_model(request.match_info["model"], request.match_info["version"], method)


def _chunks(plan: Plan) -> int:
    return sum(len(exchange.pieces) for exchange in plan.exchanges)


async def _off_loop(work: Callable[..., T], *arguments: Any) -> T:
    try:
        return await asyncio.to_thread(work, *arguments)
    except RecursionError:
        raise Refusal("Invalid JSON payload received. Message too deep.") from None
