"""A reply's event log, which Present replays and the inspector shows."""

import re

from django.utils.translation import gettext as _

from playground.gemini.json_types import parse_json
from playground.runs.copies import copied_events
from playground.runs.events import CALLS, Event, EventKind, Progress
from playground.transfer.archive.checking_files import Files
from playground.transfer.archive.fields import Fields


def checked_events(run: Fields, protocol: str, files: Files, is_asker: bool) -> list[Event]:
    progress, kinds = Progress(protocol), [kind.value for kind in EventKind]
    for position, item in enumerate(run.get("events", list, [])):
        with run.trying(f"events[{position}]"):
            given = Fields(dict(zip(("at_ms", "kind", "text"), item, strict=True)), f"{run.path}.events[{position}]")
            event = Event(given.count("at_ms"), given.choice("kind", kinds), files.pointed(given.get("text", str)))
            if event.kind in CALLS and not event.text:
                progress.apply(event)
                continue
            facts = Fields(parse_json(event.text), f"{given.path}.text")
            _check_facts(event.kind, facts)
            progress.apply(event, facts.values)
    with run.trying("events"):
        progress.fold.conclude()
        return copied_events(protocol, progress.events, is_asker)


def _check_facts(kind: str, facts: Fields) -> None:
    """What was received may have any shape. The rest is of our own making, and its readers trust it."""
    if kind == EventKind.RECEIVED:
        return
    if kind == EventKind.ANSWERED or facts.has("status"):
        facts.count("status")
    if kind == EventKind.REFUSED:
        return
    headers = facts.inner("headers")
    for name in facts.get("headers", dict):
        headers.get(name, str)
    if kind in CALLS:
        _check_call(facts)


def _check_call(call: Fields) -> None:
    call.choice("method", ["GET", "POST"])
    call.count("bytes", 0)
    if not re.fullmatch("[!-~]+", call.get("path", str)):
        raise call.refusal("path", _("must be the path of a URL"))
    if call.has("outline"):
        outline = call.inner("outline")
        outline.get("order", list)
        outline.texts("order")
        outline.get("fields", dict)
        outline.count("items")
        outline.get("digest", str)
        for link in outline.each("links"):
            link.get("attachment", str)
