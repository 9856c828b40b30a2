"""`{{name}}` in a template, and the values that take its place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from playground.gemini.json_types import JsonObject, as_object, as_objects
from playground.gemini.seam import Message
from playground.gemini.settings import Settings

NAME_CHARACTERS = 64
OPENING = "{{"
# Words of any script, joined by single spaces, dots or hyphens. `\w` lacks the vowel signs of South Asian scripts.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff]"
_NAME = rf"{_LETTER}(?:{_LETTER}|[ .-](?={_LETTER})){{0,{NAME_CHARACTERS - 1}}}+"
_SPACES = r"[ \t\u00a0\u3000]*+"
_PLACE = re.compile(rf"\{{\{{{_SPACES}({_NAME}){_SPACES}\}}\}}")

Values = Mapping[str, str]


class Piece(NamedTuple):
    text: str
    name: str = ""
    """Set if the text is this variable's value."""


def is_name(text: str) -> bool:
    return re.fullmatch(_NAME, text) is not None


def names_in(text: str) -> list[str]:
    """Each name once, in order of first use."""
    return list(dict.fromkeys(_PLACE.findall(text)))


def pieces(text: str, values: Values) -> Iterator[Piece]:
    """The filled text, cut where each value starts and ends. A value is never searched for further names."""
    start = 0
    for place in _PLACE.finditer(text) if values else ():
        if place[1] in values:
            yield Piece(text[start : place.start()])
            yield Piece(values[place[1]], place[1])
            start = place.end()
    yield Piece(text[start:])


def fill(text: str, values: Values) -> str:
    return "".join(piece.text for piece in pieces(text, values))


def growth(text: str, values: Values) -> int:
    """How many characters filling would add, found without filling."""
    return sum(len(piece.text) for piece in pieces(text, values)) - len(text)


def texts_of(content: JsonObject) -> list[str]:
    """Of a prompt, or of a reply that was written by hand."""
    holders = [as_object(each.get("content")) for each in as_objects(content.get("candidates"))] or [content]
    return [part["text"] for each in holders for part in as_objects(each.get("parts")) if _is_text(part)]


def filled_content(content: JsonObject, values: Values) -> JsonObject:
    """Of a prompt, or of a reply that was written by hand. Function calls and their results are not text."""
    if not values:
        return content
    if candidates := as_objects(content.get("candidates")):
        answers = [each | {"content": filled_content(as_object(each.get("content")), values)} for each in candidates]
        return content | {"candidates": answers}
    parts = as_objects(content.get("parts"))
    return content | {
        "parts": [each | {"text": fill(each["text"], values)} if _is_text(each) else each for each in parts]
    }


def values_for(message: Message, current: Values) -> Values:
    if message.role != "user" and not message.is_written:
        return {}
    return current if message.values is None else message.values


def filled(settings: Settings, history: Sequence[Message]) -> tuple[Settings, list[Message]]:
    """What is sent. The result declares no variables, so filling it again changes nothing."""
    messages = [
        replace(message, content=filled_content(message.content, values), values={})
        if (values := values_for(message, settings.variables))
        else message
        for message in history
    ]
    instruction = fill(settings.system_instruction, settings.variables)
    return replace(settings, system_instruction=instruction, variables={}), messages


def _is_text(part: JsonObject) -> bool:
    return isinstance(part.get("text"), str)
