"""What a user sends, stored as GenerateContent parts."""

from collections.abc import Sequence

from playground.gemini.json_types import JsonObject, as_text
from playground.gemini.media import reference_to


def inline_part(attachment_id: object, mime_type: str) -> JsonObject:
    return {"inlineData": {"mimeType": mime_type, "data": reference_to(attachment_id)}}


def linked_part(uri: str, mime_type: str) -> JsonObject:
    return {"fileData": {"fileUri": uri} | ({"mimeType": mime_type} if mime_type else {})}


def prompt_content(text: str, file_parts: Sequence[JsonObject] = ()) -> JsonObject:
    # Google advises putting the question after the files that it is about.
    return {"parts": [*file_parts, *([{"text": text}] if text else [])]}


def prompt_text(content: JsonObject) -> str:
    return "".join(as_text(part.get("text")) for part in content["parts"])
