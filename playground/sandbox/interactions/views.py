"""Create, get, cancel and delete."""

import asyncio
import contextlib
import hashlib
import json
import time
from collections.abc import MutableSequence

from aiohttp import web

from playground.sandbox.errors import Json, Refusal
from playground.sandbox.files.store import FILES
from playground.sandbox.interactions.errors import NamedRefusal, answering_refusals
from playground.sandbox.interactions.parsing import parse_create
from playground.sandbox.interactions.plan import plan_create
from playground.sandbox.interactions.record import Record
from playground.sandbox.interactions.store import Store
from playground.sandbox.interactions.streaming import DONE, Playback, frame, is_answer
from playground.sandbox.interactions.timeline import schedule
from playground.sandbox.memory import Attempts, Stamps
from playground.sandbox.mishaps import mishap_for
from playground.sandbox.webhooks.endings import Endings

COLLECTION = "/{version:v1beta|v1}/interactions"
ITEM = COLLECTION + "/{id}"


class InteractionViews:
    def __init__(self, store: Store, stamps: Stamps, endings: Endings) -> None:
        self.store = store
        self.stamps = stamps
        self.endings = endings
        self.attempts = Attempts()
        self.counts = dict.fromkeys(("creates", "gets", "streams", "cancels", "deletes"), 0)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post(COLLECTION, answering_refusals(self.create)),
            web.get(ITEM, answering_refusals(self.get)),
            web.post(ITEM + "/cancel", answering_refusals(self.cancel)),
            web.delete(ITEM, answering_refusals(self.delete)),
            web.get("/sandbox/interactions", self.count),
        ]

    async def count(self, request: web.Request) -> web.Response:
        return web.json_response(self.counts | {"stored": await self.store.count()})

    async def create(self, request: web.Request) -> web.StreamResponse:
        raw = await request.read()
        body = await asyncio.to_thread(parse_create, raw)
        previous = await self._chained(body)
        plan = await asyncio.to_thread(plan_create, body, previous, request.app[FILES])
        question = plan.question
        fingerprint = (await asyncio.to_thread(hashlib.sha256, raw)).digest()
        # In the background, `times` counts the streams that are cut, not the creates.
        cuts_streams = body.get("background") and question.directive.cut is not None
        mishap = None if cuts_streams else await mishap_for(question, fingerprint, self.attempts)
        record = await asyncio.to_thread(schedule, plan, mishap)
        if record.id:
            await self.store.add(record)
            await self.endings.expect(record, body.get("webhook_config", {}))
        self.counts["creates"] += 1
        if body.get("stream"):
            stamps = self.stamps.open(question.seed, len(record.events)) if question.directive.stamp else None
            return await self._stream(request, record, "", stamps)
        if record.background:
            return web.json_response(record.summary(ended=False))
        await record.wait_until(record.ends)
        if mishap and mishap.error:
            raise mishap.error
        return await _whole(record, [], cut=mishap is not None)

    async def get(self, request: web.Request) -> web.StreamResponse:
        record = await self._find(request)
        cursor = request.query.get("last_event_id", "")
        if request.query.get("stream", "").lower() == "true":
            self.counts["streams"] += 1
            return await self._stream(request, record, cursor)
        if cursor:
            raise Refusal("'last_event_id' can only be used with stream=true.")
        self.counts["gets"] += 1
        return await _whole(record, [] if request.query.get("include_input", "").lower() == "false" else record.input)

    async def cancel(self, request: web.Request) -> web.StreamResponse:
        record = await self._find(request)
        if not record.background or record.ended:
            raise NamedRefusal("failed_precondition", "Only a background interaction that is running can be cancelled.")
        await self._cancel(record)
        await self.store.update(record)
        self.counts["cancels"] += 1
        return await _whole(record, [])

    async def delete(self, request: web.Request) -> web.StreamResponse:
        record = await self._find(request)
        if not record.ended:
            await self._cancel(record)
        await self.store.delete(record)
        self.counts["deletes"] += 1
        return web.json_response({})

    async def _cancel(self, record: Record) -> None:
        record.cancel()
        await self.endings.call_off(record)

    async def _find(self, request: web.Request) -> Record:
        return await self.store.find(request.match_info["id"])

    async def _chained(self, body: Json) -> Record | None:
        if not body.get("previous_interaction_id"):
            return None
        previous = await self.store.find(body["previous_interaction_id"])
        if not previous.ended:
            raise Refusal("The previous interaction is still in progress. Wait for it to end, or cancel it.")
        if previous.unchainable:
            raise Refusal("Requested entity was not found.", 404)
        return previous

    async def _stream(
        self, request: web.Request, record: Record, cursor: str, stamps: MutableSequence[float] | None = None
    ) -> web.StreamResponse:
        playback = Playback(record, cursor)
        record.streams += 1
        if record.streams <= max(record.cuts, bool(record.resume)):
            await self.store.update(record)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        # A client that leaves midway is no fault: the interaction goes on without it.
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            async for event in playback.events():
                if stamps is not None and is_answer(event):
                    stamps.append(time.time())
                await response.write(frame(event))
            if playback.finished:
                await response.write(DONE)
        return response


async def _whole(record: Record, opening: list[Json], cut: bool = False) -> web.Response:
    # The status is read before the steps, so that an ended interaction never lacks any.
    summary = record.summary(record.ended)
    body = await asyncio.to_thread(lambda: json.dumps(summary | {"steps": opening + record.steps()}).encode())
    sent = body[: len(body) // 2] if cut else body
    response = web.Response(body=sent, content_type="application/json", headers={"Content-Length": str(len(body))})
    if cut:
        response.force_close()
    return response
