"""A run's log as its reader may see it. Only the rows that are asked for are parsed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.inspector.privacy import RunReader
from playground.inspector.rebuilding import events_of
from playground.runs.events import CALLS, Event, EventKind
from playground.runs.models import Run

GLIMPSE_CHARACTERS = 160


@dataclass(frozen=True)
class Row:
    position: int
    at_ms: int
    gap_ms: int
    kind: str
    text: str
    purpose: str = ""
    """Why a call was made."""
    waited_ms: int | None = None

    @property
    def data(self) -> Any:
        return json.loads(self.text or "{}")

    @property
    def glimpse(self) -> str:
        return self.text[:GLIMPSE_CHARACTERS]

    @property
    def is_call(self) -> bool:
        return self.kind in CALLS


@dataclass(frozen=True)
class Call:
    opening: Row
    number: int
    answer: Row | None
    refusal: Row | None


class Timeline:
    def __init__(self, user: User, run: Run) -> None:
        self._reader, self._events = RunReader(user, run), events_of(run)
        self._sent = [at for at, event in enumerate(self._events) if event.kind == EventKind.SENT]

    def __len__(self) -> int:
        return len(self._events)

    def rows(self, start: int, end: int) -> Iterator[Row]:
        return map(self.row, range(start, min(end, len(self))))

    def row(self, position: int) -> Row:
        event = self._reader.event(self._events[position])
        before = self._events[position - 1] if position else event
        gap_ms, text = max(0, event.at_ms - before.at_ms), event.text
        if event.kind not in CALLS:
            return Row(position, event.at_ms, gap_ms, event.kind, text)
        if text:
            call = json.loads(text)
            root = call.pop("root") or self._reader.root
            url = (root if self._reader.sees_address else "") + call.pop("path")
            call.pop("outline", None)
            text = json.dumps({"method": call.pop("method"), "url": url} | call)
        waited_ms = gap_ms if before.kind == EventKind.REFUSED else None
        return Row(position, event.at_ms, gap_ms, event.kind, text, self._purpose(position, event), waited_ms)

    def as_json(self) -> bytes:
        rows = self.rows(0, len(self))
        lines = (json.dumps({"at_ms": row.at_ms, "kind": row.kind, "data": row.data}) for row in rows)
        return ("[\n" + ",\n".join(lines) + "\n]\n").encode()

    def requests(self) -> list[Call]:
        return [self._call_at(position, number) for number, position in enumerate(self._sent, 1)]

    def _call_at(self, position: int, number: int) -> Call:
        found: dict[str, int] = {}
        for at in range(position + 1, len(self)):
            if (kind := self._events[at].kind) in CALLS:
                break
            found.setdefault(kind, at)
        answer, refusal = (
            self.row(found[each]) if each in found else None for each in (EventKind.ANSWERED, EventKind.REFUSED)
        )
        return Call(self.row(position), number, answer, refusal)

    def _purpose(self, position: int, event: Event) -> str:
        if event.kind == EventKind.RESUMED:
            return _("Stream of the stored work")
        if event.kind == EventKind.FETCHED:
            return _("Fetch of the stored work")
        if event.kind == EventKind.CANCELLED:
            return _("Request to cancel")
        earlier = self._sent.index(position)
        if not earlier:
            return _("Request")
        if self._events[position - 1].kind != EventKind.REFUSED:
            return _("Continuation")
        return _("Retry") if self._events[self._sent[earlier - 1]].text == event.text else _("Sent again, changed")
