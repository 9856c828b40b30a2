"""A request's `input` as turns: the model's keep their steps, and the user's become parts."""

import mimetypes
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _

from playground.gemini.interactions.contents import (
    MEDIA_TYPES,
    is_present,
    items_field,
    media_in,
    result_media,
    result_text,
    type_of,
)
from playground.gemini.interactions.files import file_content
from playground.gemini.interactions.history import PROTOCOL
from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text, parse_json, without_unset
from playground.gemini.media import referenced_id
from playground.gemini.prompts import inline_part, linked_part
from playground.transfer.document import Document, DocumentTurn, UnreadableError
from playground.transfer.readers.bodies.turns import keep_media, role_of

_CONTENT_TYPES = ("text", *MEDIA_TYPES)


def add_turns(document: Document, items: list[Any]) -> None:
    steps = [step for number, item in enumerate(items, 1) for step in _steps(item, number)]
    for holder, mime_type in list(media_in({"steps": steps})):
        keep_media(holder, mime_type, document)
    if any(step["type"] == "system_input" for step in steps):
        document.note(_("A system_input step was left out. Put its text in the system instruction."))
    steps = [step for step in steps if step["type"] != "system_input"]
    names = {as_text(step.get("id")): as_text(step.get("name")) for step in steps if step["type"] == "function_call"}
    for is_user, neighbours in groupby(steps, key=lambda step: step["type"] in ("user_input", "function_result")):
        if not is_user:
            content = {"status": "completed", "steps": [_without_missing_files(step) for step in neighbours]}
            document.turns.append(DocumentTurn("model", content, PROTOCOL))
        elif parts := [part for step in neighbours for part in _parts(step, names, document)]:
            document.add_prompt(parts)


def _steps(item: Any, number: int) -> Iterator[JsonObject]:
    """An item is a step, a bare content, or a turn with a role, as the API took them before it had steps."""
    if isinstance(item, dict) and "type" not in item and "content" in item:
        kind = "user_input" if role_of(item, number) == "user" else "model_output"
        members = item["content"]
    else:
        kind, members = "user_input", [item]
    for member in _typed(members, number):
        if member["type"] in _CONTENT_TYPES:
            yield {"type": kind, "content": [member]}
            continue
        name = items_field(member)
        items = _typed(as_list(member.get(name)), number)
        if member["type"] == "user_input":
            # Google's SDK puts a function's results in here too.
            for each in items:
                is_result = each["type"] == "function_result"
                yield from _steps(each, number) if is_result else [{"type": "user_input", "content": [each]}]
        else:
            yield member | without_unset({name: items})


def _typed(members: list[Any], number: int) -> list[JsonObject]:
    objects = [{"text": each} if isinstance(each, str) else as_object(each) for each in members]
    if not all(type_of(each) and isinstance(each.get("text", ""), str) for each in objects):
        cause = _('Item %(number)d of "input" must be text, or an object with a "type", such as "user_input".')
        raise UnreadableError(cause % {"number": number})
    return [each | {"type": type_of(each)} for each in objects]


def _without_missing_files(step: JsonObject) -> JsonObject:
    name = items_field(step)
    items = [item for item in step.get(name, ()) if item["type"] not in MEDIA_TYPES or is_present(item)]
    return step | {name: items} if name in step else step


def _parts(step: JsonObject, names: dict[str, str], document: Document) -> Iterator[JsonObject]:
    if step["type"] == "function_result":
        call_id = as_text(step.get("call_id"))
        fields = {
            "id": call_id,
            "name": as_text(step.get("name")) or names.get(call_id),
            "response": _response(step, document),
            "parts": [_file(item, document) for item in result_media(step) if is_present(item)],
        }
        yield {"functionResponse": without_unset(fields)}
    for item in step.get("content", ()):
        if item["type"] not in _CONTENT_TYPES:
            document.note(_("Content of a type that the playground does not know was left out of a prompt."))
        elif item.get("text"):
            yield {"text": item["text"]}
        elif is_present(item):
            yield _file(item, document)


def _response(step: JsonObject, document: Document) -> JsonObject:
    """A stored result is an object, whichever protocol sends it."""
    result = step.get("result", {})
    is_contents = bool(as_objects(result)) and all(type_of(as_object(each)) in _CONTENT_TYPES for each in result)
    if is_contents:
        result = result_text(step)
        if result_media(step):
            with suppress(ValueError):
                result = as_object(parse_json(result)) or result
    is_error = step.get("is_error") is True
    if isinstance(result, dict) and (not is_error or result.keys() == {"error"}):
        return result
    name = "error" if is_error else "result"
    document.note(_('A function\'s result is now inside an object, under "%(name)s".') % {"name": name})
    return {name: result}


def _file(item: JsonObject, document: Document) -> JsonObject:
    uri, mime_type = as_text(item.get("uri")), as_text(item.get("mime_type"))
    part = inline_part(id, mime_type) if (id := referenced_id(item)) else linked_part(uri, mime_type)
    if not (id or mime_type) and as_object(file_content(part)).get("type") != item["type"]:
        # A part has only its MIME type to say what kind of file it is.
        with suppress(ValueError):
            part = linked_part(uri, mimetypes.guess_type(uri)[0] or "")
    if level := as_text(item.get("resolution")):
        part["mediaResolution"] = {"level": f"MEDIA_RESOLUTION_{level.upper()}"}
    clip = as_object(item.get("processing"))
    metadata = {"startOffset": clip.get("start_offset"), "endOffset": clip.get("end_offset"), "fps": clip.get("fps")}
    part |= without_unset({"videoMetadata": without_unset(metadata) or None})
    if file_content(part) != item:
        document.note(_("A file's type or options will not be sent exactly as the request had them."))
    return part
