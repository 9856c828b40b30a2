"""Media in requests and responses, and the settings that ask for it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text, without_unset
from playground.gemini.media import referenced_id
from playground.gemini.prompts import linked_part
from playground.gemini.seam import Request
from playground.gemini.settings import Settings

MODALITIES = ("text", "image", "audio")


def media_config(settings: Settings) -> JsonObject:
    """The fields of `generationConfig` that ask for images and speech."""
    image = {"aspectRatio": settings.aspect_ratio, "imageSize": settings.image_size}
    return {
        "responseModalities": [name.upper() for name in settings.response_modalities if name in MODALITIES],
        "imageConfig": without_unset(image) or None,
        "speechConfig": without_unset(_voices(settings) | {"languageCode": settings.speech_language}) or None,
    }


def _voices(settings: Settings) -> JsonObject:
    if not settings.speakers:
        return _voice(settings.voice)
    speakers = [{"speaker": each["speaker"]} | _voice(each.get("voice", "")) for each in settings.speakers]
    return {"multiSpeakerVoiceConfig": {"speakerVoiceConfigs": speakers}}


def _voice(name: str) -> JsonObject:
    return {"voiceConfig": {"prebuiltVoiceConfig": {"voiceName": name}}} if name else {}


def media_in(payload: JsonObject) -> Iterator[tuple[JsonObject, str]]:
    answers = [as_object(candidate.get("content")) for candidate in as_objects(payload.get("candidates"))]
    for content in answers + as_objects(payload.get("contents")):
        for part in as_objects(content.get("parts")):
            for each in (part, *as_objects(as_object(part.get("functionResponse")).get("parts"))):
                if holder := as_object(each.get("inlineData")):
                    yield holder, as_text(holder.get("mimeType"))


def with_links(request: Request, uris: Mapping[str, str]) -> Request:
    """The images of a function's result stay inline, as the Gemini API takes them in no other way."""
    contents = [
        content | {"parts": [_linked(part, uris) for part in content["parts"]]}
        for content in request.body.get("contents", ())
    ]
    return replace(request, body=request.body | without_unset({"contents": contents}))


def _linked(part: JsonObject, uris: Mapping[str, str]) -> JsonObject:
    holder = as_object(part.get("inlineData"))
    if not (uri := uris.get(referenced_id(holder))):
        return part
    beside = {name: value for name, value in part.items() if name != "inlineData"}
    return linked_part(uri, as_text(holder.get("mimeType"))) | beside
