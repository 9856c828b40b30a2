"""A past request, put together from its run, the turns before it and the outline that was logged."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from django.core.exceptions import ValidationError

from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Request
from playground.gemini.settings import Settings
from playground.runs.branches import history_up_to
from playground.runs.events import Event, EventKind, unpack
from playground.runs.journal import saved_events
from playground.runs.models import EventLog, Run
from playground.runs.outlines import history_digest
from playground.runs.variables import filled_to_send

PREVIOUS = "previous_interaction_id"


def events_of(run: Run) -> list[Event]:
    # Batches first: a run that ends in between has its log by the time they are gone.
    so_far = saved_events(run.pk)
    if packed := EventLog.objects.filter(run=run.pk).values_list("packed", flat=True).first():
        return unpack(bytes(packed))
    return so_far


def outlines_in(events: list[Event]) -> list[JsonObject | None]:
    """One for each request that was sent. Early versions logged none."""
    return [json.loads(event.text or "{}").get("outline") for event in events if event.kind == EventKind.SENT]


class Rebuilder:
    def __init__(self, run: Run) -> None:
        self._run, self._adapter = run, ADAPTERS[run.turn.protocol]
        self._history, files = history_up_to(
            run.turn.parent, None, run.stored_under, drop_signatures=run.drops_signatures
        )
        self.files = {str(file.pk): file for file in files}

    @cached_property
    def _built(self) -> Request:
        settings, history = Settings(**self._run.settings), self._history
        # Only an imported run can have values that are too long to have been sent.
        with suppress(ValidationError):
            settings, history = filled_to_send(settings, history)
        return self._adapter.build_request(settings, history)

    def whole(self) -> Request:
        """With all of its history, and every file inline."""
        built, body = self._built.replay or self._built, dict(self._run.request["body"])
        # One that was typed as extra JSON stands for turns that the playground never had.
        if PREVIOUS not in built.body:
            body.pop(PREVIOUS, None)
        return replace(built, body=body | {built.history_field: built.body.get(built.history_field, [])})

    def as_sent(self, outline: JsonObject | None) -> tuple[Request, bool | None]:
        """Also says whether its history is what was sent, or None if nothing was logged to tell by."""
        whole, recorded = self.whole(), self._run.request["body"]
        field = whole.history_field
        if outline is None:
            history = (self._built if PREVIOUS in recorded else whole).body.get(field, [])
            return replace(whole, body=recorded | {field: history}), None
        links = {link["attachment"]: link["uri"] for link in outline["links"]}
        history = (self._adapter.with_links(whole, links) if links else whole).body.get(field, [])
        if PREVIOUS in outline["fields"]:
            history = history[-outline["items"] :]
        fields = recorded | outline["fields"] | {field: history}
        request = replace(whole, body={name: fields[name] for name in outline["order"] if name in fields}, links=links)
        return request, history_digest(request) == outline["digest"]
