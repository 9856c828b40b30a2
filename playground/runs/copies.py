"""What may leave with a copy of a conversation. Nothing here changes its argument.

A copy holds nothing that opens what an upstream stores, names a secret, or sends deliveries to someone's webhook.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import urlsplit

from playground.gemini.extra import spelling
from playground.gemini.json_types import JsonObject, as_objects, parse_json
from playground.runs.events import CALLS, Event, EventKind

# These are fields of a request, which an interaction repeats. They are compared by their `spelling`.
_BOUND_TO_THE_SENDER = {"webhookconfig", "previousinteractionid", "environmentid", "continuationtoken"}
_INTERACTION_IDS = ("id", "interaction_id")
REMOVED = "removed"
_SECRET_REFERENCES = ("secret", "header_names")
_SUGGESTIONS = ("searchEntryPoint", "search_suggestions", "rendered_content")
# The names inside these are the user's own.
_ARGUMENTS = ("args", "arguments")
_OWN_RESULTS = ("function_result", "mcp_server_tool_result")
# Any other header of a response may tell whose server it is, or name what it stores.
_IMPERSONAL_HEADERS = ("content-type", "content-length", "date", "retry-after")
_STORED_PATH = re.compile(r"(?<=^interactions/)[^/?]+|(?<=last_event_id=)[^&]+")
FILE_REFERENCE = re.compile(r'(?<="attachment": ")[0-9a-f-]{36}|(?<="attachment":")[0-9a-f-]{36}')


def copied_settings(settings: JsonObject) -> JsonObject:
    """Of a run, as `Settings.to_json` gives them."""
    copy = _without_webhooks(settings)
    if "tools" in copy:
        copy["tools"] = _without_secrets(copy["tools"])
    if copy.get("extra"):
        copy["extra"] = copied_body(copy["extra"])
    return copy


def copied_draft(draft: JsonObject) -> JsonObject:
    """Of the settings form as it was typed, where JSON is text and may be unfinished."""
    copy = _without_webhooks(draft)
    if copy.get("mcp_servers"):
        copy["mcp_servers"] = json.dumps(_without_secrets(as_objects(_parsed(copy["mcp_servers"]))))
    if any(name in spelling(copy.get("extra", "")) for name in _BOUND_TO_THE_SENDER):
        extra = _parsed(copy.pop("extra"))
        if isinstance(extra, dict) and (kept := copied_body(extra)):
            copy["extra"] = json.dumps(kept, indent=2, ensure_ascii=False)
    return copy


def copied_body(body: JsonObject) -> JsonObject:
    """Of a request, or of the extra JSON that is merged into one."""
    return {
        name: value
        for name, value in body.items()
        if spelling(name) not in _BOUND_TO_THE_SENDER and (name != "environment" or value == "remote")
    }


def copied_reply(protocol: str, content: JsonObject, keeps_suggestions: bool) -> JsonObject:
    """Of a reply's turn. Its parts stay in their places, each with its thought signature."""
    if protocol == "interactions":
        content = {name: value for name, value in copied_body(content).items() if name not in _INTERACTION_IDS}
    return content if keeps_suggestions else without_suggestions(content)


def without_address(text: str, url: str) -> str:
    """An error may quote the address that it came from, or only its host or its path."""
    address = urlsplit(url)
    for part in filter(None, (url, address.netloc, address.hostname)):
        text = text.replace(part, REMOVED)
    # A path such as /gemini is also a piece of `models/gemini-flash`.
    return re.sub(rf"{re.escape(address.path)}(?![\w-])", REMOVED, text) if address.path else text


def copied_events(protocol: str, events: Iterable[Event], keeps_suggestions: bool) -> list[Event]:
    """Only the asker keeps what errors said, which may quote their connection's address."""
    return [
        event._replace(text=json.dumps(json.loads(event.text) | {"body": REMOVED}))
        if event.kind == EventKind.REFUSED and not keeps_suggestions
        else copied_event(protocol, event, keeps_suggestions)
        for event in events
    ]


def copied_event(protocol: str, event: Event, keeps_suggestions: bool) -> Event:
    if event.kind == EventKind.RECEIVED:
        return event._replace(text=_copied_response(protocol, event.text, keeps_suggestions))
    if event.kind == EventKind.ANSWERED:
        answer = json.loads(event.text)
        headers = {name: value for name, value in answer["headers"].items() if name in _IMPERSONAL_HEADERS}
        return event._replace(text=json.dumps(answer | {"headers": headers}))
    if event.kind in CALLS and event.text:
        return event._replace(text=json.dumps(_copied_call(json.loads(event.text))))
    return event


def with_file_ids(json_text: str, new_ids: Mapping[str, str]) -> str:
    """Point the references to attachments at their copies. An id that is only mentioned in a string stays."""
    return FILE_REFERENCE.sub(lambda old: new_ids.get(old[0], old[0]), json_text)


def _copied_call(call: JsonObject) -> JsonObject:
    copy = call | {"root": "", "path": _STORED_PATH.sub(REMOVED, call["path"])}
    if outline := call.get("outline"):
        copy["outline"] = outline | {
            "fields": dict.fromkeys(outline["fields"], REMOVED),
            "links": [link | {"uri": REMOVED} for link in outline["links"]],
        }
    return copy


def _copied_response(protocol: str, text: str, keeps_suggestions: bool) -> str:
    """Most events hold only a few words of the answer, and are not even parsed."""
    if not keeps_suggestions and any(name in text for name in _SUGGESTIONS):
        text = json.dumps(without_suggestions(json.loads(text)))
    if protocol == "interactions" and any(name in text for name in ("interaction", '"id"', '"status"')):
        text = json.dumps(_without_ids(json.loads(text)))
    return text


def _without_ids(event: JsonObject) -> JsonObject:
    """The ids leave a stand-in, since folding depends on whether an event had one."""
    copy: JsonObject = copied_body(event) | {name: REMOVED for name in _INTERACTION_IDS if event.get(name)}
    if isinstance(copy.get("interaction"), dict):
        copy["interaction"] = _without_ids(copy["interaction"])
    return copy


def without_suggestions(value: Any) -> Any:
    """Google allows Search Suggestions to be shown to the asker alone."""
    if isinstance(value, list):
        return [without_suggestions(item) for item in value]
    if not isinstance(value, dict) or value.get("type") in _OWN_RESULTS:
        return value
    kept = ((name, item) for name, item in value.items() if name not in _SUGGESTIONS)
    return {name: item if name in _ARGUMENTS else without_suggestions(item) for name, item in kept}


def _without_webhooks(settings: JsonObject) -> JsonObject:
    return {name: value for name, value in settings.items() if not name.startswith("webhook_")}


def _without_secrets(tools: Iterable[JsonObject]) -> list[JsonObject]:
    return [{name: value for name, value in tool.items() if name not in _SECRET_REFERENCES} for tool in tools]


def _parsed(text: str) -> object:
    try:
        return parse_json(text)
    except ValueError:
        return None
