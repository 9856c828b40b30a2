"""Joins the pieces of streamed audio into the files that they are parts of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from playground.files.media_types import essence_of
from playground.gemini.json_types import JsonObject
from playground.gemini.media import decode_data
from playground.runs.events import Event

UNTYPED = "audio/"


@dataclass
class Clip:
    mime_type: str
    openings: list[JsonObject]
    pieces: list[bytes] = field(default_factory=list)

    @property
    def data(self) -> bytes:
        return b"".join(self.pieces)


def is_audio(mime_type: str) -> bool:
    return essence_of(mime_type).startswith(UNTYPED)


def clips_in(events: Sequence[Event], pieces: Mapping[int, list[tuple[JsonObject, str]]]) -> list[Clip]:
    clips: list[Clip] = []
    for at in range(len(events)):
        for holder, mime_type in pieces.get(at, ()):
            if data := decode_data(holder):
                if not clips or data.startswith(b"RIFF"):
                    clips.append(Clip(mime_type, [holder]))
                clips[-1].pieces.append(data)
    return clips
