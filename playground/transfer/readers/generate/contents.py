"""A request's `contents` as turns."""

from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text
from playground.transfer.document import Document, UnreadableError
from playground.transfer.readers.bodies.turns import keep_media, role_of

_OBJECTS = ("inlineData", "fileData", "functionCall", "functionResponse")


def add_turns(document: Document, contents: list[Any]) -> None:
    turns = [_turn(content, number, document) for number, content in enumerate(contents, 1)]
    turns = [(role, parts) for role, parts in turns if parts]
    for role, neighbours in groupby(turns, key=lambda turn: turn[0]):
        parts = [part for _role, each in neighbours for part in each]
        if role == "user":
            document.add_prompt(parts)
        else:
            document.add_reply(parts)
    if len(document.turns) < len(turns):
        document.note(_("Neighbouring turns of the same role were joined."))


def _turn(content: Any, number: int, document: Document) -> tuple[str, list[JsonObject]]:
    content = {"parts": [content]} if isinstance(content, str) else as_object(content)
    parts = [{"text": part} if isinstance(part, str) else part for part in as_list(content.get("parts"))]
    if not parts or not all(map(_is_part, parts)):
        cause = _('Turn %(number)d of "contents" needs "parts", a list of objects such as {"text": "Hello"}.')
        raise UnreadableError(cause % {"number": number})
    return role_of(content, number), [part for part in parts if _is_kept(part, document)]


def _is_part(part: object) -> bool:
    if not isinstance(part, dict):
        return False
    return isinstance(part.get("text", ""), str) and all(isinstance(part.get(name, {}), dict) for name in _OBJECTS)


def _is_kept(part: JsonObject, document: Document) -> bool:
    if (result := part.get("functionResponse")) is not None:
        if not isinstance(result.setdefault("response", {}), dict):
            result["response"] = {"result": result["response"]}
        if files := [each for each in as_objects(result.pop("parts", None)) if _has_its_file(each, document)]:
            result["parts"] = files
    return bool(part) and _has_its_file(part, document)


def _has_its_file(part: JsonObject, document: Document) -> bool:
    holder = as_object(part.get("inlineData"))
    return "inlineData" not in part or keep_media(holder, as_text(holder.get("mimeType")), document)
