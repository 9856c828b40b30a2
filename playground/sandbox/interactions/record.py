"""An interaction as it is stored: every event with its time, so that its state follows from the clock alone."""

import asyncio
import contextlib
import json
import time
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from playground.sandbox.errors import Json
from playground.sandbox.interactions.assembly import assemble
from playground.sandbox.interactions.history import History

# Seconds after creation, and a step event.
Timed = tuple[float, Json]


@dataclass
class Record:
    # `id`, `object`, `service_tier`, and `model` or `agent`.
    header: Json
    created: float
    background: bool
    earlier: History
    input: list[Json]
    events: list[Timed]
    # The status while it runs.
    running: str = "in_progress"
    # Seconds after creation, or None for a run that only a cancel ends.
    ends: float | None = None
    # `status`, `usage`, and any `errors` or `continuation_token`.
    outcome: Json = field(default_factory=dict)
    # Whether a stream reports the failure by an `error` event, in place of `interaction.completed`.
    breaks: bool = False
    # What the directive asks of streams, and how many have been opened.
    cut: int | None = None
    cuts: int = 0
    resume: str = ""
    streams: int = 0
    unchainable: bool = False

    @property
    def id(self) -> str:
        return str(self.header["id"])

    @property
    def age(self) -> float:
        return time.time() - self.created

    @property
    def ended(self) -> bool:
        return self.ends is not None and self.age >= self.ends

    @cached_property
    def cancelled(self) -> asyncio.Event:
        return asyncio.Event()

    def end(self, at: float, outcome: Json, breaks: bool = False) -> None:
        """Every interaction gets its end here, whether planned, failed or cancelled."""
        self.events = [timed for timed in self.events if timed[0] <= at]
        self.ends, self.outcome, self.breaks = at, outcome, breaks

    def cancel(self) -> None:
        self.end(self.age, {"status": "cancelled"})
        self.cancelled.set()

    async def wait_until(self, at: float | None) -> None:
        """Returns early on a cancel. Yields even when the time has passed, so that a replay starves nothing."""
        await asyncio.sleep(0)
        while not self.cancelled.is_set() and (at is None or self.age < at):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(None if at is None else at - self.age):
                    await self.cancelled.wait()

    def summary(self, ended: bool) -> Json:
        updated = self.created + ((self.ends or 0) if ended else 0)
        state = self.outcome if ended else {"status": self.running}
        return self.header | state | {"created": timestamp(self.created), "updated": timestamp(updated)}

    def steps(self) -> list[Json]:
        """The model's steps so far."""
        age = self.age
        return assemble(event for at, event in self.events if at <= age)

    def dump(self) -> bytes:
        values = {entry.name: getattr(self, entry.name) for entry in fields(self)}
        return json.dumps(values | {"earlier": vars(self.earlier)}).encode()

    @classmethod
    def load(cls, stored: bytes) -> "Record":
        values: dict[str, Any] = json.loads(stored)
        values["earlier"] = History(**values["earlier"])
        return cls(**values)


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
