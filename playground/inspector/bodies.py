"""JSON for people to read, a page at a time."""

import json
from dataclasses import dataclass, replace
from typing import Any

from django.template.defaultfilters import filesizeformat
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from playground.gemini.media import TEXT_TYPE, referenced_id
from playground.inspector.outgoing import Outgoing
from playground.runs.scene import json_html

PAGE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Piece:
    text: str
    next_start: int
    left: int
    html: SafeString | None = None
    """Coloured, if this is the whole."""


def piece_of(value: object, start: int) -> Piece:
    text, end = json.dumps(value, indent=2, ensure_ascii=False), start + PAGE_CHARACTERS
    piece = Piece(text[start:end], end, max(0, len(text) - end))
    return piece if start or piece.left else replace(piece, html=json_html(value))


def abbreviated(outgoing: Outgoing) -> Any:
    """The body, with a few words in place of each file's bytes."""

    def shorten(value: Any) -> Any:
        if isinstance(value, list):
            return [shorten(item) for item in value]
        if not isinstance(value, dict):
            return value
        if file := outgoing.files.get(referenced_id(value)):
            words = _("[%(name)s, %(size)s]") % {"name": file.name, "size": filesizeformat(file.size)}
            if TEXT_TYPE in value["data"]:
                return {name: item for name, item in value.items() if name != "data"} | {"text": words}
            return value | {"data": words}
        return {name: shorten(item) for name, item in value.items()}

    return shorten(outgoing.request.body)
