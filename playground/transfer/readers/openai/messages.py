from contextlib import suppress
from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _

from playground.gemini.generate.history import PLACEHOLDER_SIGNATURE
from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text, without_unset
from playground.transfer.document import Document, UnreadableError
from playground.transfer.readers.leftovers import note_left_out, unknown_names
from playground.transfer.readers.openai.parts import parts_of
from playground.transfer.text import json_values

_SIDES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "function_call", "reasoning"), "model"),
    **dict.fromkeys(("tool", "function", "function_call_output"), "results"),
}
_KNOWN = {
    *("role", "type", "id", "status", "content", "tool_calls", "function_call", "tool_call_id", "call_id", "name"),
    *("arguments", "output", "refusal", "summary", "reasoning_content"),
}


def add_messages(document: Document, messages: Any) -> list[str]:
    """Returns the texts of the system messages."""
    if not isinstance(messages, list):
        raise UnreadableError(_("“messages” must be a list."))
    sided = [(_side(message, number), message) for number, message in enumerate(messages, 1)]
    note_left_out(document, (as_text(each["type"]) for side, each in sided if not side))
    note_left_out(
        document, (name for side, each in sided if side for name in unknown_names(each, _KNOWN) if each[name])
    )
    spoken = (pair for pair in sided if pair[0] not in ("", "system"))
    names: dict[str, str] = {}
    for side, pairs in groupby(spoken, key=lambda pair: pair[0]):
        group = [message for _side_again, message in pairs]
        if side == "results":
            document.add_prompt(_result(document, message, names) for message in group)
        elif side == "user":
            if parts := _spaced([part for message in group for part in parts_of(document, message.get("content"))]):
                document.add_prompt(parts)
        elif parts := _spaced([part for message in group for part in _said(document, message)]):
            calls = [part for part in parts if "functionCall" in part]
            names |= {call["functionCall"].get("id", ""): call["functionCall"]["name"] for call in calls}
            if calls:
                calls[0].setdefault("thoughtSignature", PLACEHOLDER_SIGNATURE)
            document.add_reply(parts)
    return [_text(document, message.get("content")) for side, message in sided if side == "system"]


def _side(message: Any, number: int) -> str:
    """Empty for an item of the Responses form that has no counterpart."""
    role, kind = (as_text(as_object(message).get(name)).strip().lower() for name in ("role", "type"))
    if role in _SIDES or (kind and not role):
        return _SIDES.get(role or kind, "")
    cause = _("Message %(number)d needs a role: system, developer, user, assistant or tool.")
    raise UnreadableError(cause % {"number": number})


def _spaced(parts: list[JsonObject]) -> list[JsonObject]:
    """Texts of one turn are shown joined, so each after the first starts a paragraph."""
    kinds_with_text = set()
    for part in parts:
        if "text" in part:
            part["text"] = "\n\n" * (part.get("thought") in kinds_with_text) + part["text"]
            kinds_with_text.add(part.get("thought"))
    return parts


def _text(document: Document, content: Any) -> str:
    parts = parts_of(document, content)
    if any("text" not in part for part in parts):
        document.note(_("A file in a system message or in a tool's result was left out."))
    return "\n\n".join(part["text"] for part in parts if "text" in part)


def _said(document: Document, message: JsonObject) -> list[JsonObject]:
    if message.get("type") == "function_call":
        return [_call(document, message, message.get("call_id"))]
    thoughts = parts_of(document, message.get("summary") or message.get("reasoning_content"))
    parts = [part | {"thought": True} for part in thoughts]
    said = parts_of(document, message.get("content") or message.get("refusal"))
    parts += [part | {"thought": True} for part in said] if message.get("type") == "reasoning" else said
    for call in as_objects(message.get("tool_calls")):
        # Google's own OpenAI-compatible endpoint puts the signature here.
        signature = as_text(as_object(as_object(call.get("extra_content")).get("google")).get("thought_signature"))
        part = _call(document, as_object(call.get("function")) or call, call.get("id"))
        parts.append(part | without_unset({"thoughtSignature": signature}))
    return parts + [_call(document, call, "") for call in as_objects([message.get("function_call")])]


def _call(document: Document, function: JsonObject, id: object) -> JsonObject:
    name, stated = as_text(function.get("name")), function.get("arguments") or {}
    if not isinstance(arguments := _parsed(stated), dict):
        message = _("The arguments of a call to “%(name).100s” are not a JSON object. They are kept under “arguments”.")
        document.note(message % {"name": name})
        arguments = {"arguments": stated}
    return {"functionCall": without_unset({"id": as_text(id)}) | {"name": name, "args": arguments}}


def _result(document: Document, message: JsonObject, names: dict[str, str]) -> JsonObject:
    id = as_text(message.get("tool_call_id")) or as_text(message.get("call_id"))
    stated = message.get("content", message.get("output"))
    is_parts = isinstance(stated, list) and all("type" in as_object(each) for each in stated)
    value = _parsed(_text(document, stated) if is_parts else stated)
    name = (id and names.get(id)) or as_text(message.get("name"))
    response = value if isinstance(value, dict) else {"result": value}
    return {"functionResponse": without_unset({"id": id}) | {"name": name, "response": response}}


def _parsed(value: Any) -> Any:
    """The JSON that a text holds, or the value as it is."""
    with suppress(UnreadableError):
        if len(values := json_values(as_text(value))) == 1:
            return values[0]
    return value
