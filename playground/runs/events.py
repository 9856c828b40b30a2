"""A run's events, and what they add up to. Live replies and crash recovery both read them through `Progress`."""

import json
import zlib
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from playground.core import limits
from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import ADAPTERS


class EventKind(StrEnum):
    SENT = "sent"
    """A request went out: the first, a retry, or one for the rest of a long answer."""
    RESUMED = "resumed"
    """A stream of stored work was opened, which may repeat what has come."""
    FETCHED = "fetched"
    """Stored work was asked for whole. It is logged only if the answer is news."""
    CANCELLED = "cancelled"
    """The upstream was asked to stop background work."""
    ANSWERED = "answered"
    """The status and headers of a response."""
    RECEIVED = "received"
    REFUSED = "refused"


CALLS = (EventKind.SENT, EventKind.RESUMED, EventKind.FETCHED, EventKind.CANCELLED)
"""Each opens an HTTP call, and its text describes that. Early versions left the text empty."""
ASIDES = (EventKind.FETCHED, EventKind.CANCELLED, EventKind.ANSWERED)
"""Only for people to read: they say nothing about the reply or its bill."""


class Event(NamedTuple):
    at_ms: int
    kind: str
    text: str = ""
    """JSON as it came, with the key hidden and media replaced by references."""


def pack(events: Sequence[Event]) -> bytes:
    return zlib.compress(json.dumps(events, separators=(",", ":")).encode(), 1)


def unpack(packed: bytes) -> list[Event]:
    return [Event(*event) for event in json.loads(zlib.decompress(packed))]


class Progress:
    def __init__(self, protocol: str, events: Iterable[Event] = ()) -> None:
        self.fold = ADAPTERS[protocol].new_fold()
        self.events: list[Event] = []
        self.first_token_ms: int | None = None
        self.first_answer_ms: int | None = None
        self._earlier_ids: list[str] = []
        for event in events:
            self.apply(event)

    @property
    def upstream_ids(self) -> list[str]:
        stored = self.fold.stored()
        return list(dict.fromkeys([*self._earlier_ids, *([stored.id] if stored else [])]))

    @property
    def searchable_id(self) -> str:
        """The latest upstream id, if a database can index it."""
        id = "".join(self.upstream_ids[-1:])
        return id if id.isprintable() and len(id) <= limits.UPSTREAM_ID_CHARACTERS else ""

    def apply(self, event: Event, response: JsonObject | None = None) -> None:
        """`response` is the event's text, for a caller that has parsed it already."""
        self.events.append(event)
        if event.kind == EventKind.SENT:
            self._earlier_ids = self.upstream_ids
            self.fold.start_exchange()
        elif event.kind == EventKind.RESUMED:
            self.fold.start_resume()
        elif event.kind == EventKind.RECEIVED:
            self.fold.feed(json.loads(event.text) if response is None else response)
            if self.first_answer_ms is None:
                self._time_first_output(event.at_ms)

    def _time_first_output(self, at_ms: int) -> None:
        for candidate in self.fold.reply.candidates.values():
            if candidate.blocks and self.first_token_ms is None:
                self.first_token_ms = at_ms
            if candidate.has_answer:
                self.first_answer_ms = at_ms
