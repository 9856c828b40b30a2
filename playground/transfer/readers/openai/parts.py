"""A message's content as GenerateContent parts. Nothing is ever fetched."""

from typing import Any
from urllib.parse import unquote_to_bytes

from django.utils.translation import gettext as _

from playground.files.media_types import BY_EXTENSION, extension_of
from playground.gemini.json_types import JsonObject, as_object, as_text
from playground.gemini.media import decode_data
from playground.gemini.offsets import utf8
from playground.gemini.prompts import linked_part
from playground.transfer.document import Document
from playground.transfer.readers.leftovers import note_left_out


def parts_of(document: Document, content: Any) -> list[JsonObject]:
    stated = content if isinstance(content, list) else [content]
    return [part for each in stated if each is not None and (part := _part(document, each))]


def _part(document: Document, stated: Any) -> JsonObject | None:
    if not isinstance(stated, dict):
        return {"text": str(stated)} if stated != "" else None
    kind = as_text(stated.get("type"))
    match kind:
        case "image_url" | "input_image":
            address = as_text(stated.get("image_url")) or as_text(as_object(stated.get("image_url")).get("url"))
            return _file(document, address, "", "image/jpeg")
        case "input_audio":
            audio = as_object(stated.get("input_audio")) or stated
            mime_type = BY_EXTENSION.get(as_text(audio.get("format")), "audio/wav")
            return _file(document, as_text(audio.get("data")), "", mime_type)
        case "file" | "input_file":
            file = as_object(stated.get("file")) or stated
            source = as_text(file.get("file_data")) or as_text(file.get("file_url"))
            return _file(document, source, as_text(file.get("filename")), "application/pdf")
    text = stated.get("text", stated.get("refusal"))
    if not isinstance(text, str):
        note_left_out(document, [f"content: {kind}"])
    return {"text": text} if as_text(text) else None


def _file(document: Document, source: str, name: str, likely_type: str) -> JsonObject:
    """`source` is a data: address, a web address or bare base64. It is empty where there was only a `file_id`."""
    if source.startswith(("https://", "http://", "gs://")):
        document.note(_("A file is given by its address, which was not opened. The model's provider fetches it."))
        return linked_part(source, BY_EXTENSION.get(extension_of(source.partition("?")[0]), likely_type))
    mime_type = BY_EXTENSION.get(extension_of(name), likely_type)
    header, _comma, payload = source.partition(",") if source.startswith("data:") else (";base64", "", source)
    data = decode_data({"data": payload}) if header.endswith(";base64") else unquote_to_bytes(utf8(payload))
    if data:
        return document.media_part(data, header.removeprefix("data:").partition(";")[0] or mime_type, name)
    document.note(_("A file is damaged, or only its id was given. Edit the turn marked “attach again” to add it."))
    return {"text": _("[%(name)s: attach again]") % {"name": name or _("File")}}
