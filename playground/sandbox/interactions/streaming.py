"""Plays a record as server-sent events, from its start or from a cursor, with the faults that were asked for."""

import json
import re
from collections.abc import AsyncIterator

from playground.sandbox.errors import Json, Refusal
from playground.sandbox.generate.writing import encode
from playground.sandbox.interactions.errors import NamedRefusal
from playground.sandbox.interactions.record import Record

DONE = b"event: done\ndata: [DONE]\n\n"
ANSWER_DELTAS = ("text", "image", "audio", "video", "document", "arguments_delta")
TIMEOUT = {"message": "Deadline expired before operation could complete. (Simulated.)", "code": "gateway_timeout"}


def is_answer(event: Json) -> bool:
    return event.get("delta", {}).get("type") in ANSWER_DELTAS


def frame(event: Json) -> bytes:
    data = json.dumps(event, ensure_ascii=False, separators=(",", ":"))
    return encode(f"event: {event['event_type']}\ndata: {data}\n\n")


class Playback:
    """One stream. An `event_id` holds the position to go on from and the amount added to step indexes."""

    def __init__(self, record: Record, cursor: str = "") -> None:
        self.record = record
        self.resumed = bool(cursor)
        self.position, self.shift = self._read_cursor(cursor) if cursor else (0, 0)
        self.cut = record.cut if record.streams < record.cuts else None
        self.fault = record.resume if record.streams else ""
        self.finished = False
        if self.fault == "refuse":
            raise NamedRefusal("failed_precondition", "Precondition check failed.")

    async def events(self) -> AsyncIterator[Json]:
        record = self.record
        if not self.resumed:
            opening = {name: value for name, value in record.header.items() if name != "service_tier"}
            yield {"interaction": opening | {"status": record.running}, "event_type": "interaction.created"}
            yield {"interaction_id": record.id, "status": record.running, "event_type": "interaction.status_update"}
        if self.fault == "timeout":
            yield {"error": TIMEOUT, "event_type": "error"}
            return
        if self.fault == "replay" and self.position:
            index = record.events[self.position - 1][1]["index"] + self.shift
            yield {"index": index, "event_type": "step.stop"}
            self.position, self.shift = 0, index + 1
        async for event in self._step_events():
            yield event
        if self.cut is not None:
            return
        await record.wait_until(record.ends)
        if record.breaks:
            yield {"error": record.outcome["errors"][0], "event_type": "error"}
            return
        self.finished = True
        yield {"interaction": record.summary(ended=True), "event_type": "interaction.completed"}

    async def _step_events(self) -> AsyncIterator[Json]:
        record = self.record
        answered = 0
        while self.position < len(record.events):
            at, event = record.events[self.position]
            if is_answer(event) and answered == self.cut:
                return
            await record.wait_until(at)
            if self.position >= len(record.events):
                return
            answered += is_answer(event)
            self.position += 1
            cursor = {"event_id": f"v1_{self.position}_{self.shift}"} if record.background else {}
            yield event | {"index": event["index"] + self.shift} | cursor

    def _read_cursor(self, cursor: str) -> tuple[int, int]:
        found = re.fullmatch(r"v1_([0-9]{1,9})_([0-9]{1,9})", cursor)
        if not found or int(found[1]) > len(self.record.events):
            raise Refusal("'last_event_id' is not the id of an event of this interaction.")
        return int(found[1]), int(found[2])
