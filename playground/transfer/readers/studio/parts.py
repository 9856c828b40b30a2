"""One chunk as GenerateContent parts."""

from urllib.parse import quote

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text
from playground.gemini.media import decode_data
from playground.gemini.prompts import linked_part
from playground.transfer.document import Document

DRIVE_FIELDS = {
    "driveImage": gettext_lazy("[Image on Google Drive: attach again]"),
    "driveDocument": gettext_lazy("[Document on Google Drive: attach again]"),
    "driveAudio": gettext_lazy("[Audio on Google Drive: attach again]"),
    "driveVideo": gettext_lazy("[Video on Google Drive: attach again]"),
}
_INLINE = ("inlineData", "inlineImage", "inlineFile", "inlineAudio")
_CODE = ("executableCode", "codeExecutionResult")
PART_FIELDS = {"text", "thought", "thoughtSignature", *_INLINE, *_CODE}
CHUNK_FIELDS = {*PART_FIELDS, *DRIVE_FIELDS, "parts", "isThought", "thoughtSignatures", "youtubeVideo", "videoMetadata"}


def parts_of(document: Document, chunk: JsonObject) -> list[JsonObject]:
    fragments, text = as_objects(chunk.get("parts")), as_text(chunk.get("text"))
    signatures = [each for each in as_list(chunk.get("thoughtSignatures")) if as_text(each)]
    if text and text != "".join(as_text(fragment.get("text")) for fragment in fragments):
        # With fragments that say something else, the text was edited, and their signatures are not its own.
        has_other_text = any(fragment.get("text") for fragment in fragments)
        stale = ("text", "thoughtSignature") if has_other_text else ("text",)
        fragments = [{"text": text}, *({k: v for k, v in each.items() if k not in stale} for each in fragments)]
    for kind in (_INLINE, *((name,) for name in _CODE)):
        if not any(name in fragment for fragment in fragments for name in kind):
            fragments += [{name: chunk[name]} for name in kind if name in chunk]
    signed = {as_text(fragment.get("thoughtSignature")) for fragment in fragments}
    fragments += [{"thoughtSignature": each} for each in signatures if each not in signed]
    parts = [part for fragment in fragments if (part := _part(document, fragment, bool(chunk.get("isThought"))))]
    placeholders = "\n".join(str(label) for name, label in DRIVE_FIELDS.items() if name in chunk)
    if placeholders:
        parts.insert(0, {"text": placeholders + "\n\n" * bool(text)})
    return _video(chunk) + parts


def _part(document: Document, fragment: JsonObject, is_thought: bool) -> JsonObject:
    part: JsonObject = {name: fragment[name] for name in _CODE if as_object(fragment.get(name))}
    if holder := next((as_object(fragment[name]) for name in _INLINE if name in fragment), None):
        if data := decode_data(holder):
            part = document.media_part(data, as_text(holder.get("mimeType")))
        else:
            document.note(_("A file inside the prompt is empty or damaged, and was left out."))
    signature, text = as_text(fragment.get("thoughtSignature")), as_text(fragment.get("text"))
    if text or (signature and not part):
        part["text"] = text
    if part and (is_thought or fragment.get("thought")):
        part["thought"] = True
    return part | ({"thoughtSignature": signature} if signature else {})


def _video(chunk: JsonObject) -> list[JsonObject]:
    if not (id := as_text(as_object(chunk.get("youtubeVideo")).get("id"))):
        return []
    stated = as_object(chunk.get("videoMetadata"))
    metadata = {name: _offset(stated[name]) for name in ("startOffset", "endOffset") if stated.get(name)}
    metadata |= {"fps": stated["fps"]} if type(stated.get("fps")) in (int, float) else {}
    part = linked_part(f"https://www.youtube.com/watch?v={quote(id, errors='replace')}", "video/mp4")
    return [part | ({"videoMetadata": metadata} if metadata else {})]


def _offset(value: object) -> str:
    seconds = value.get("seconds", 0) if isinstance(value, dict) else value
    return f"{seconds}".removesuffix("s") + "s"
