"""A caller's request body, and what may be kept of it."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from playground.files.models import Attachment
from playground.files.store import delete_attachments, generated_name, store_unchanged
from playground.gemini.extra import field_of, spelling
from playground.gemini.interactions.contents import listed
from playground.gemini.json_types import JsonObject, as_object, as_text
from playground.gemini.media import decode_data, reference_to
from playground.runs.models import Turn, TurnFile
from playground.transfer.document import Document
from playground.transfer.readers.bodies.private import without_private


@dataclass(frozen=True)
class InlineFile:
    attachment: Attachment
    """Not saved yet. Its size is worked out from the length of the base64."""
    data: str


def media_holders(body: JsonObject) -> Iterator[JsonObject]:
    """Each `inlineData`, in any of the spellings and shapes that Google reads."""
    for name, value in body.items():
        if spelling(name) in ("contents", "systeminstruction"):
            for content in listed(value):
                yield from _holders_in(content)


def _holders_in(content: JsonObject) -> Iterator[JsonObject]:
    for part in listed(content.get("parts")):
        for name, value in part.items():
            if spelling(name) == "inlinedata" and isinstance(value, dict):
                yield value
            elif spelling(name) == "functionresponse":
                yield from _holders_in(as_object(value))


def take_media(holders: list[JsonObject], owner_id: int) -> list[InlineFile]:
    """Put a reference in place of each holder's base64. Decoding and storing it can wait until the call is out."""
    files = []
    for holder in holders:
        if data := as_text(holder.get("data")):
            mime_type = as_text(field_of(holder, "mimeType"))
            files.append(InlineFile(Attachment(owner_id=owner_id, mime_type=mime_type, size=len(data) * 3 // 4), data))
            holder["data"] = reference_to(files[-1].attachment.pk)
    return files


def without_secrets(body: JsonObject) -> tuple[JsonObject, list[str]]:
    """The body as it may be stored, and the credentials that were taken out of its fields."""
    fields = {name: value for name, value in body.items() if name != "contents"}
    kept = without_private(fields, Document())
    secrets = [text for name in kept for text in _missing(fields[name], kept[name])]
    return {name: kept.get(name, value) for name, value in body.items() if name in kept or name == "contents"}, secrets


def _missing(value: Any, kept: Any) -> Iterator[str]:
    if value == kept:
        return
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _missing(item, as_object(kept).get(name))
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _missing(item, kept[position] if kept else None)
    elif isinstance(value, str):
        yield value


def last_prompt(body: JsonObject) -> JsonObject:
    return next((each for each in reversed(listed(body.get("contents"))) if each.get("role") != "model"), {})


def text_of(content: object) -> str:
    return "".join(as_text(part.get("text")) for part in listed(as_object(content).get("parts")))


def keep_file(turn_id: int, file: InlineFile) -> None:
    """Broken base64 is not kept, and nothing is if the call has been deleted meanwhile."""
    if data := decode_data({"data": file.data}):
        attachment = file.attachment
        attachment.name = generated_name(data, attachment.mime_type)
        store_unchanged(attachment, io.BytesIO(data))
        with transaction.atomic():
            if Turn.objects.select_for_update().filter(pk=turn_id).values_list("pk"):
                TurnFile.objects.create(turn_id=turn_id, attachment=attachment)
            else:
                delete_attachments(Attachment.objects.filter(pk=attachment.pk))
