"""A file as the content that Interactions takes."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from playground.gemini.interactions.contents import media_in
from playground.gemini.json_types import JsonObject, as_object, as_text, without_unset
from playground.gemini.media import TEXT_TYPE, referenced_id
from playground.gemini.seam import Request

_RENAMED = {"video/quicktime": "video/mov", "video/x-msvideo": "video/avi", "video/x-ms-wmv": "video/wmv"}
_RENAMED |= {"audio/mp4": "audio/m4a", "audio/x-m4a": "audio/m4a", "audio/x-wav": "audio/wav"}
_RENAMED |= {"audio/x-aiff": "audio/aiff", "audio/x-flac": "audio/flac"}
_OTHER_TEXT_TYPES = ("application/json", "application/x-ipynb+json", "application/rtf")
_VIDEO_HOSTS = ("youtube.com", "youtu.be")


def file_content(part: JsonObject, resolution: str = "") -> JsonObject | None:
    """None for a part that is no file."""
    inline, linked = as_object(part.get("inlineData")), as_object(part.get("fileData"))
    uri = as_text(linked.get("fileUri"))
    if not (referenced_id(inline) or uri):
        return None
    mime_type = as_text((inline or linked).get("mimeType")).partition(";")[0].lower()
    # Of the text formats, a `document` takes CSV alone.
    if not uri and mime_type != "text/csv" and (mime_type.startswith("text/") or mime_type in _OTHER_TEXT_TYPES):
        return {"type": "text", "data": inline["data"] | {TEXT_TYPE: mime_type}}
    kind = _kind(mime_type, uri)
    level = as_text(as_object(part.get("mediaResolution")).get("level")).removeprefix("MEDIA_RESOLUTION_").lower()
    return without_unset(
        {
            "type": kind,
            **({"uri": uri} if uri else {"data": inline["data"]}),
            "mime_type": _RENAMED.get(mime_type, mime_type),
            "resolution": (level or resolution) if kind != "audio" else None,
            "processing": _clip(as_object(part.get("videoMetadata"))) if kind == "video" else None,
        }
    )


def _kind(mime_type: str, uri: str) -> str:
    kind = mime_type.partition("/")[0]
    if kind in ("image", "audio", "video"):
        return kind
    try:
        host = urlsplit(uri).hostname or ""
    except ValueError:
        return "document"
    return "video" if ".".join(host.split(".")[-2:]) in _VIDEO_HOSTS else "document"


def _clip(metadata: JsonObject) -> JsonObject | None:
    names = {"start_offset": "startOffset", "end_offset": "endOffset", "fps": "fps"}
    clip = without_unset({name: metadata.get(source) for name, source in names.items()})
    return {"type": "static"} | clip if clip else None


def with_links(request: Request, uris: Mapping[str, str]) -> Request:
    body = copy.deepcopy(request.body)
    for holder, _ in list(media_in(body)):
        if uri := uris.get(referenced_id(holder)):
            if text_type := holder.pop("data").get(TEXT_TYPE):
                holder.update(type="document", mime_type=text_type)
            holder["uri"] = uri
    return replace(request, body=body, replay=request.replay and with_links(request.replay, uris))
