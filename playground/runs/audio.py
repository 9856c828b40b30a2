"""Joins the pieces of streamed audio into the files that they are parts of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from playground.files.media_types import essence_of
from playground.files.wav import has_header, with_true_length
from playground.gemini.json_types import JsonObject
from playground.gemini.media import decode_data
from playground.runs.events import Event, EventKind

UNTYPED = "audio/"
Holders = Mapping[int, Sequence[tuple[JsonObject, str]]]
"""The audio in each event that has any, with its MIME type, by the event's position."""


class Piece(NamedTuple):
    holder: JsonObject
    mime_type: str
    data: bytes


@dataclass
class Clip:
    mime_type: str
    openings: list[JsonObject]
    """The first piece, and its repeats: a fold may keep either when a stream starts over."""
    samples: bytearray = field(default_factory=bytearray)

    @property
    def data(self) -> bytes:
        data = bytes(self.samples)
        return with_true_length(data) if has_header(data) else data


def is_audio(mime_type: str) -> bool:
    return essence_of(mime_type).startswith(UNTYPED)


def clips_in(events: Sequence[Event], holders: Holders) -> list[Clip]:
    track = _Track()
    for streams in _exchanges(events, holders):
        start = len(track.heard)
        for stream in streams:
            before, data = track.heard[start:], b"".join(piece.data for piece in stream)
            starts_over = data.startswith(before) or before.startswith(data)
            track.add(stream, start if starts_over else len(track.heard))
    return list(track.clips.values())


class _Track:
    """All the audio of a run end to end, and its clips by where they start."""

    def __init__(self) -> None:
        self.heard = bytearray()
        self.clips: dict[int, Clip] = {}
        self._stated_type = ""

    def add(self, pieces: Sequence[Piece], at: int) -> None:
        for piece in pieces:
            if piece.data and at in self.clips:
                self.clips[at].openings.append(piece.holder)
            if at >= len(self.heard) and essence_of(piece.mime_type) != UNTYPED:
                self._stated_type = piece.mime_type
            if unheard := piece.data[len(self.heard) - at :]:
                self._clip_for(piece, at).samples += unheard
                self.heard += unheard
            at += len(piece.data)

    def _clip_for(self, piece: Piece, at: int) -> Clip:
        last = next(reversed(self.clips.values()), None)
        if last and (at < len(self.heard) or (not has_header(piece.data) and self._continues(last))):
            return last
        parameters = piece.mime_type[len(UNTYPED) :] if essence_of(piece.mime_type) == UNTYPED else ""
        usual = "audio/wav" if has_header(piece.data) else "audio/l16"
        self.clips[at] = Clip(self._stated_type or usual + parameters, [piece.holder])
        return self.clips[at]

    def _continues(self, clip: Clip) -> bool:
        """Later pieces may state less about their type than the first did."""
        return _terms(self._stated_type) <= _terms(clip.mime_type)


def _terms(mime_type: str) -> set[str]:
    return {term.strip() for term in mime_type.lower().split(";")} - {""}


def _exchanges(events: Sequence[Event], holders: Holders) -> Iterator[list[list[Piece]]]:
    """The pieces of each stream of each request. A request that failed and was sent again does not count."""
    streams: list[list[Piece]] = [[]]
    for at, event in enumerate(events):
        if event.kind == EventKind.SENT:
            if at and events[at - 1].kind != EventKind.REFUSED:
                yield _with_summary_apart(streams)
            streams = [[]]
        elif event.kind == EventKind.RESUMED:
            streams.append([])
        streams[-1] += (Piece(holder, mime_type, decode_data(holder)) for holder, mime_type in holders.get(at, ()))
    yield _with_summary_apart(streams)


def _with_summary_apart(streams: list[list[Piece]]) -> list[list[Piece]]:
    """A stream's last event may hold the whole answer once more."""
    pieces = streams[-1]
    if len(pieces) > 2 and pieces[-1].data == b"".join(piece.data for piece in pieces[:-1]):
        return [*streams[:-1], pieces[:-1], pieces[-1:]]
    return streams
