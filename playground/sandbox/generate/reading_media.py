"""The files that a request brings, and the media that it asks for."""

from playground.sandbox.errors import Json, Refusal
from playground.sandbox.files.store import FileStore
from playground.sandbox.generate.check_contents import media_of
from playground.sandbox.script.question import Attachment, Output, Voice


def read_attachments(parts: list[Json], config: Json, files: FileStore) -> list[Attachment]:
    return [files.resolve(_attachment(part, config)) for part in parts if media_of(part)]


def read_output(config: Json) -> Output:
    image, speech = config.get("imageConfig", {}), config.get("speechConfig", {})
    speakers = speech.get("multiSpeakerVoiceConfig", {}).get("speakerVoiceConfigs", [])
    if not all(speaker.get("speaker") for speaker in speakers):
        raise Refusal("Each of speaker_voice_configs needs a speaker.")
    return Output(
        modalities=tuple(name.lower() for name in config.get("responseModalities", [])),
        aspect_ratio=image.get("aspectRatio", ""),
        image_size=image.get("imageSize", ""),
        voices=tuple(_voice(holder) for holder in speakers or ([speech] if speech else [])),
    )


def _attachment(part: Json, config: Json) -> Attachment:
    media, clip = media_of(part), part.get("videoMetadata", {})
    level = part.get("mediaResolution", {}).get("level") or config.get("mediaResolution", "")
    return Attachment(
        media.get("mimeType", ""),
        media.get("data", b""),
        media.get("fileUri"),
        resolution=level.removeprefix("MEDIA_RESOLUTION_").removeprefix("UNSPECIFIED").lower(),
        start=clip.get("startOffset"),
        end=clip.get("endOffset"),
        fps=clip.get("fps"),
    )


def _voice(holder: Json) -> Voice:
    config = holder.get("voiceConfig", {})
    name = config.get("voice") or config.get("prebuiltVoiceConfig", {}).get("voiceName", "")
    return Voice(name, holder.get("speaker", ""))
